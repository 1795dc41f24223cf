#pragma once

#include "app/files/codecs/writing.h"

namespace warpshop {

/// Enough blocks at once for the library's threads.
inline constexpr int exr_band_rows = 256;

void use_exr_threads();
void write_exr(const Writing& writing, QIODevice& file);

}  // namespace warpshop
