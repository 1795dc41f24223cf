#include "app/files/codecs/row_exporter.h"

#include <tbb/parallel_for.h>

#include <cstring>
#include <span>
#include <vector>

#include "app/files/codecs/light.h"
#include "gpu/core/error.h"
#include "gpu/core/pixel.h"
#include "gpu/present/color_table.h"

namespace warpshop {
namespace {

template <class To>
To rounded(double fraction) {
    if constexpr (std::is_same_v<To, float>) {
        return static_cast<float>(fraction);
    } else {
        return static_cast<To>(std::floor((fraction > 0 ? std::min(fraction, 1.0) : 0) * full_scale<To> + 0.5));
    }
}

template <class From, class To>
void convert_pixels(const From* from, const ImageInfo& info, int count, To* to, int channels) {
    constexpr double scale = 1.0 / full_scale<From>;
    const int stride = info.channels();
    const int color_stride = info.is_gray() ? 0 : 1;
    for (int x = 0; x < count; ++x, from += stride, to += channels) {
        const double alpha = info.has_alpha ? from[3] * scale : 1;
        const double cover = channels == 4 ? 1 : alpha > 0 ? std::min(alpha, 1.0) : 0;
        const auto color = [&](int channel) { return from[channel * color_stride] * scale * cover + (1 - cover); };
        if (channels == 1) {
            to[0] = rounded<To>((299 * color(0) + 587 * color(1) + 114 * color(2)) / 1000);
            continue;
        }
        for (int channel = 0; channel < 3; ++channel) to[channel] = rounded<To>(color(channel));
        if (channels == 4) to[3] = rounded<To>(alpha);
    }
}

template <class T>
void drop_fourth_samples(const T* from, int count, T* to) {
    // Whole pixels, each overwriting the spare sample of the one before.
    for (int x = 1; x < count; ++x, from += 4, to += 3) std::memcpy(to, from, 4 * sizeof(T));
    std::memcpy(to, from, 3 * sizeof(T));
}

/// As on the canvas. One such sample would otherwise spoil its pixel's other colours.
void make_finite(std::span<std::byte> floats) {
    for (float& sample : std::span(reinterpret_cast<float*>(floats.data()), floats.size() / sizeof(float))) {
        sample = std::isnan(sample) ? 0 : std::clamp(sample, -brightest_light, brightest_light);
    }
}

}  // namespace

RowExporter::RowExporter(const ImageView& pixels, const RowLayout& layout, const QByteArray& profile,
                         std::stop_token stop, const QByteArray& wanted)
    : pixels_(pixels), layout_(layout), stop_(std::move(stop)) {
    const ColorModel model = pixels.info.is_gray() ? ColorModel::gray : ColorModel::rgb;
    const auto fitted = [model](const QByteArray& bytes) {
        const QByteArray own = fit_profile(bytes, model);
        return own.isEmpty() ? srgb_profile(model) : own;
    };
    if (profile == wanted || fitted(profile) == fitted(wanted)) return;
    const cmsUInt32Number code = pixel_code(model, pixels.info.depth(), pixels.info.channels());
    transform_ = ColorTransform(open_profile(fitted(profile)), code, open_profile(fitted(wanted)), code);
    if (!transform_) throw Error("the picture's colour profile cannot be converted from");
}

Buffer RowExporter::copy_all() const {
    Buffer samples = allocate_host(row_bytes() * height());
    tbb::parallel_for(0, height(), [&](int y) { copy(y, samples.get() + y * row_bytes()); });
    return samples;
}

void RowExporter::copy(int y, int left, int count, void* to) const {
    if (stop_.stop_requested()) throw Cancelled();
    const ImageInfo& info = pixels_.info;
    const std::byte* from = pixels_.row(y) + static_cast<size_t>(left) * info.pixel_bytes();
    const size_t bytes = static_cast<size_t>(count) * info.pixel_bytes();
    std::vector<std::byte> converted;
    if (transform_) {
        converted.assign(from, from + bytes);
        if (info.depth() == Depth::f32 && layout_.depth != Depth::f32) make_finite(converted);
        transform_.convert(converted.data(), converted.data(), count);
        from = converted.data();
    }
    if (layout_.pq_primaries != 0) {
        converted.assign(from, from + bytes);
        encode_pq({converted.data(), bytes, with_size(info, count, 1)});
        from = converted.data();
    }
    const bool same_depth = layout_.depth == info.depth();
    if (same_depth && layout_.channels == info.channels()) {
        std::memcpy(to, from, bytes);
        return;
    }
    visit_depth(info.depth(), [&]<class From>(From) {
        const auto* samples = reinterpret_cast<const From*>(from);
        if (same_depth && layout_.channels == 3 && !info.is_gray() && !info.has_alpha) {
            return drop_fourth_samples(samples, count, static_cast<From*>(to));
        }
        visit_depth(layout_.depth, [&]<class To>(To) {
            convert_pixels(samples, info, count, static_cast<To*>(to), layout_.channels);
        });
    });
}

}  // namespace warpshop
