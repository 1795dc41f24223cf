#pragma once

#include <stop_token>

#include "app/files/profile.h"
#include "gpu/core/image.h"

namespace warpshop {

/// Interleaved samples in this machine's byte order.
struct RowLayout {
    Depth depth = Depth::u8;
    /// Gray, RGB or RGBA: 1, 3 or 4.
    int channels = 1;
    /// If not 0, light is put on the PQ curve. It is then ITU-T H.273's number of the primaries.
    int pq_primaries = 0;

    size_t pixel_bytes() const { return static_cast<size_t>(channels) << static_cast<int>(depth); }
};

/// Gives a picture's rows as a file wants them, one at a time so that a save needs no second picture.
/// Where the layout has no alpha, the picture is flattened on white.
class RowExporter {
public:
    /// Converts from `profile` to `wanted`; an empty one is sRGB. Throws Error.
    RowExporter(const ImageView& pixels, const RowLayout& layout, const QByteArray& profile, std::stop_token stop,
                const QByteArray& wanted = {});

    int width() const { return pixels_.info.width; }
    int height() const { return pixels_.info.height; }
    const RowLayout& layout() const { return layout_; }
    size_t row_bytes() const { return layout_.pixel_bytes() * width(); }

    /// Safe on several threads at once. Throws Cancelled.
    void copy(int y, void* to) const { copy(y, 0, width(), to); }
    void copy(int y, int left, int count, void* to) const;
    /// All rows, with no gaps, for an encoder that wants them at once.
    Buffer copy_all() const;

private:
    ImageView pixels_;
    RowLayout layout_;
    ColorTransform transform_;
    std::stop_token stop_;
};

}  // namespace warpshop
