#include "app/files/codecs/row_importer.h"

#include <cstring>
#include <span>

#include "app/files/file_error.h"
#include "gpu/core/pixel.h"

namespace warpshop {
namespace {

template <class T>
T quotient(double dividend, double divisor) {
    if constexpr (std::is_same_v<T, float>) {
        return static_cast<float>(dividend / divisor);
    } else {
        return static_cast<T>(std::min<double>(std::floor(dividend / divisor + 0.5), full_scale<T>));
    }
}

template <class T>
void copy_colors(const T* from, const StoredLayout& layout, std::span<Pixel<T, 4>> row) {
    constexpr double white = full_scale<T>;
    const int stride = layout.channels;
    if (layout.model == ColorModel::cmyk) {
        for (auto& pixel : row) {
            for (int ink = 0; ink < 3; ++ink)
                pixel.c[ink] = quotient<T>((white - from[ink]) * (white - from[3]), white);
            from += stride;
        }
        return;
    }
    const int green = layout.model == ColorModel::gray ? 0 : 1;
    for (auto& pixel : row) {
        pixel = {{from[0], from[green], from[green + green], static_cast<T>(white)}};
        from += stride;
    }
}

template <class T>
void copy_alpha(const void* from, const StoredLayout& layout, std::span<Pixel<T, 4>> row) {
    size_t index = layout.colors();
    const size_t stride = layout.channels;
    const bool opaque = !layout.has_alpha();
    for (auto& pixel : row) {
        pixel.c[3] = opaque ? static_cast<T>(full_scale<T>) : static_cast<const T*>(from)[index];
        index += stride;
    }
}

template <class T>
void unpremultiply(std::span<Pixel<T, 4>> row) {
    for (auto& pixel : row) {
        for (int color = 0; color < 3; ++color) {
            pixel.c[color] = pixel.c[3] > 0 ? quotient<T>(1.0 * pixel.c[color] * full_scale<T>, pixel.c[3]) : T{};
        }
    }
}

}  // namespace

ImageInfo StoredLayout::picture_info(int width, int height) const {
    return {width, height, model == ColorModel::gray && !has_alpha() ? gray_format(depth) : rgba_format(depth),
            has_alpha()};
}

RowImporter::RowImporter(const StoredLayout& layout, Reading& reading)
    : layout_(layout), pixels_(reading.picture.image.view()) {
    const auto omit = [&](const QString& sentence) { reading.omit(Omission::Kind::content, sentence); };
    if (layout.channels > layout.colors() + (layout.has_alpha() ? 1 : 0))
        omit(FileText::tr("The original has further channels, which are not kept."));
    if (layout.model != ColorModel::cmyk && layout.model != ColorModel::lab) return;
    const QByteArray profile = std::exchange(reading.picture.metadata.profile, {});
    const cmsUInt32Number rgba = pixel_code(ColorModel::rgb, layout.depth, 4);
    if (layout.model == ColorModel::lab) {
        to_srgb_ = ColorTransform(Profile(cmsCreateLab4Profile(nullptr)),
                                  pixel_code(layout.model, Depth::f32, layout.channels), open_profile({}), rgba);
        if (!to_srgb_) throw Unsupported("such Lab");
        omit(FileText::tr("The Lab colours were converted to sRGB."));
        return;
    }
    if (layout.depth == Depth::f32) throw Unsupported("32-bit CMYK");
    if (profile_model(profile) == ColorModel::cmyk) {
        to_srgb_ = ColorTransform(open_profile(profile), pixel_code(layout.model, layout.depth, layout.channels),
                                  open_profile({}), rgba);
    }
    omit(to_srgb_ ? FileText::tr("The CMYK colours were converted to sRGB through the file's profile.")
                  : FileText::tr("The CMYK file has no usable profile, so its colours are approximate."));
}

void RowImporter::store(int y, const void* row) const {
    const ImageInfo& info = pixels_.info;
    if (info.is_gray() && layout_.channels == 1) {
        std::memcpy(pixels_.row(y), row, info.row_bytes());
        return;
    }
    visit_depth(info.depth(), [&]<class T>(T) {
        if (info.is_gray()) {
            for (int x = 0; x < info.width; ++x)
                pixels_.row<T>(y)[x] = static_cast<const T*>(row)[size_t{1} * x * layout_.channels];
            return;
        }
        const std::span pixels(pixels_.row<Pixel<T, 4>>(y), info.width);
        if (to_srgb_) {
            to_srgb_.convert(row, pixels.data(), pixels.size());
        } else {
            copy_colors(static_cast<const T*>(row), layout_, pixels);
        }
        if (info.has_alpha || layout_.model == ColorModel::cmyk || to_srgb_) copy_alpha(row, layout_, pixels);
        if (info.has_alpha && layout_.extra == ExtraSample::premultiplied_alpha) unpremultiply(pixels);
    });
}

}  // namespace warpshop
