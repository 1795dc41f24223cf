#pragma once

#include <jxl/parallel_runner.h>
#include <jxl/types.h>

#include "app/files/codecs/writing.h"

namespace warpshop {

/// libjxl's parallel runner on oneTBB's threads. `stop` points to a std::stop_token, which makes it fail.
JxlParallelRetCode run_jxl_tasks(void* stop, void* work, JxlParallelRunInit begin, JxlParallelRunFunction run,
                                 uint32_t first, uint32_t end);
/// libjxl aborts when an allocation fails. Throws std::bad_alloc unless there is room for so much, and for its threads.
void require_jxl_memory(size_t bytes);
JxlPixelFormat jxl_pixel_format(Depth depth, int channels);

void write_jxl(const Writing& writing, QIODevice& file);

}  // namespace warpshop
