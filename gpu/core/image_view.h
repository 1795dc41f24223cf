#pragma once

#include <cstddef>
#include <cstdint>

#include "gpu/core/colors.h"

#ifdef __CUDACC__
#define WARPSHOP_HD __host__ __device__ __forceinline__
#else
#define WARPSHOP_HD inline
#endif

namespace warpshop {

/// Limits on every picture, opened or made.
inline constexpr int longest_side = 10'000'000;
inline constexpr uint64_t default_max_pixels = 1'000'000'000;
inline constexpr uint64_t any_pixels = UINT64_MAX;

enum class Depth { u8, u16, f32 };
enum class PixelFormat { gray8, gray16, gray32f, rgba8, rgba16, rgba32f };

WARPSHOP_HD constexpr PixelFormat gray_format(Depth depth) { return static_cast<PixelFormat>(depth); }
WARPSHOP_HD constexpr PixelFormat rgba_format(Depth depth) {
    return static_cast<PixelFormat>(3 + static_cast<int>(depth));
}

/// A float alpha below this is none. Light that covers nothing, as a rendered flame's, is held under such an alpha.
inline constexpr float least_alpha = 0x1p-24F;

struct ImageInfo {
    int width = 0;
    int height = 0;
    PixelFormat format = PixelFormat::rgba8;
    /// Straight alpha. Without it, an RGBA image holds full scale in every fourth sample. Gray never has it.
    bool has_alpha = false;
    Colors colors = {};

    WARPSHOP_HD bool is_gray() const { return format < PixelFormat::rgba8; }
    WARPSHOP_HD Depth depth() const { return static_cast<Depth>(static_cast<int>(format) % 3); }
    WARPSHOP_HD int channels() const { return is_gray() ? 1 : 4; }
    WARPSHOP_HD int sample_bytes() const { return 1 << static_cast<int>(depth()); }
    WARPSHOP_HD int pixel_bytes() const { return channels() * sample_bytes(); }
    WARPSHOP_HD size_t row_bytes() const { return static_cast<size_t>(width) * pixel_bytes(); }
    WARPSHOP_HD size_t pixels() const { return static_cast<size_t>(width) * height; }
    WARPSHOP_HD size_t bytes() const { return row_bytes() * height; }
    WARPSHOP_HD float full_scale() const {
        return depth() == Depth::u8 ? 255.F : depth() == Depth::u16 ? 65535.F : 1.F;
    }
    friend bool operator==(const ImageInfo&, const ImageInfo&) = default;
};

/// Pixels that someone else owns, on the host or on a device.
struct ImageView {
    std::byte* data = nullptr;
    size_t pitch = 0;
    ImageInfo info;

    template <class T = std::byte>
    WARPSHOP_HD T* row(int y) const {
        return reinterpret_cast<T*>(data + static_cast<size_t>(y) * pitch);
    }
};

inline ImageInfo with_size(ImageInfo info, int width, int height) {
    info.width = width;
    info.height = height;
    return info;
}

inline ImageInfo with_depth(ImageInfo info, Depth depth) {
    info.format = info.is_gray() ? gray_format(depth) : rgba_format(depth);
    return info;
}

/// A rectangle of a picture, on the host or on a device.
inline ImageView part_of(const ImageView& image, int x, int y, int width, int height) {
    return {image.row(y) + static_cast<size_t>(x) * image.info.pixel_bytes(), image.pitch,
            with_size(image.info, width, height)};
}

}  // namespace warpshop
