#pragma once

#include <optional>

#include "app/files/codecs/libjpeg.h"

namespace warpshop {

/// For a decoder that has just started on a file's one Huffman-coded scan. If that is flawless and the end marker
/// follows it: how many bytes come after the marker. Otherwise nothing, and libjpeg must judge the file.
std::optional<size_t> bytes_after_flawless_scan(const jpeg_decompress_struct& decoder);

}  // namespace warpshop
