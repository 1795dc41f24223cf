#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "gpu/core/image_view.h"

namespace warpshop {

/// Owns host or device memory.
using Buffer = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

/// Uninitialised, and followed by 64 spare bytes so that a vector may be read at the end. Throws Error when full.
Buffer allocate_host(size_t bytes);

/// A picture in host memory, with no gap between rows.
class Image {
public:
    Image() = default;
    explicit Image(const ImageInfo& info) : info_(info), pixels_(allocate_host(info.bytes())) {}
    /// Takes over pixels from allocate_host.
    Image(const ImageInfo& info, Buffer pixels) : info_(info), pixels_(std::move(pixels)) {}

    const ImageInfo& info() const { return info_; }
    void set_colors(const Colors& colors) { info_.colors = colors; }
    ImageView view() const { return {pixels_.get(), info_.row_bytes(), info_}; }

private:
    ImageInfo info_;
    Buffer pixels_;
};

/// Between host views of the same size and format.
void copy_pixels(const ImageView& from, const ImageView& to);

/// Seeded noise over the full scale; alpha is noise too where the image has it.
Image make_noise(const ImageInfo& info, uint32_t seed);

std::string_view format_name(PixelFormat format);
/// Throws UsageError.
PixelFormat parse_format(std::string_view name);

}  // namespace warpshop
