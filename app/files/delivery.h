#pragma once

#include "app/files/picture.h"
#include "app/files/save_options.h"
#include "gpu/core/stack.h"

namespace warpshop {

/// The completed stack as it is run for one file. An HDR photograph keeps its highlights where the file can hold them,
/// and a RAW that is saved in 8 bits leaves the engine so. Throws UsageError.
Stack stack_for_file(Stack stack, const ImageInfo& source, const Origin& origin, const QString& path,
                     const SaveOptions& options);

/// For `compare` and `bench`: a RAW as it opens, and any other picture as it is.
Image developed_image(Picture picture, const std::stop_token& stop);

}  // namespace warpshop
