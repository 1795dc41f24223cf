#pragma once

#include <span>
#include <string>
#include <vector>

#include "gpu/core/filter.h"
#include "gpu/core/turn.h"

/// JPEG to and from a GPU's memory, through nvJPEG. Pictures are gray8 or opaque rgba8.
namespace warpshop::cuda {

struct JpegSettings {
    int quality;
    bool halves_chroma;
};

/// Why nvJPEG cannot be loaded, or nothing.
std::string nvjpeg_problem();
/// False if nvJPEG does not take the file. It does not notice damage, so the file must have been checked.
bool decode_jpeg(Context& gpu, std::span<const std::byte> file, Turn turn, const ImageView& upright);
/// A file with no metadata, or nothing if nvJPEG does not take the picture.
std::vector<std::byte> encode_jpeg(Context& gpu, const ImageView& picture, JpegSettings settings);

}  // namespace warpshop::cuda
