#include "gpu/cpu/rows.h"

#include <algorithm>

#include "gpu/cpu/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/cpu/rows.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::cpu::HWY_NAMESPACE {
namespace {

template <class T>
void read_inside(const ImageView& image, Piece piece, float* levels, const Reading& reading) {
    const int channels = image.info.channels();
    const T* from = image.row<T>(piece.y) + static_cast<size_t>(piece.x) * channels;
    const int samples = piece.count * channels;
    if (channels == 1 && reading.as_rgba) {
        for (int x = 0; x < piece.count; x += lanes) {
            const FloatVector gray = load(from + x);
            alignas(64) float pixels[4 * lanes];
            hn::StoreInterleaved4(gray, gray, gray, splat(full_scale<T>), Floats(), pixels);
            std::copy_n(pixels, 4 * std::min(lanes, piece.count - x), levels + 4 * x);
        }
    } else if (image.info.has_alpha && reading.alpha == Alpha::premultiplied) {
        for (int i = 0; i < samples; i += lanes) store(premultiplied(load(from + i), full_scale<T>), levels + i);
    } else {
        for (int i = 0; i < samples; i += lanes) store(load(from + i), levels + i);
    }
}

template <class T>
void write_as(const float* levels, const ImageView& image, Piece piece, Alpha alpha) {
    T* to = image.row<T>(piece.y) + static_cast<size_t>(piece.x) * image.info.channels();
    const int samples = piece.count * image.info.channels();
    const bool divide = image.info.has_alpha && alpha == Alpha::premultiplied;
    const bool opaque_rgba = !image.info.is_gray() && !image.info.has_alpha;
    const auto full_lanes = hn::Gt(each_pixel(0, 0, 0, opaque_rgba ? 1 : 0), splat(0));
    for (int i = 0; i < samples; i += lanes) {
        FloatVector vector = load(levels + i);
        vector =
            divide ? unpremultiplied(vector, full_scale<T>) : hn::IfThenElse(full_lanes, splat(full_scale<T>), vector);
        store_within(to_samples<T>(vector), to + i, samples - i);
    }
}

}  // namespace

void read_inside_row(const ImageView& image, Piece piece, float* levels, const Reading& reading) {
    visit_depth(image.info.depth(), [&]<class T>(T) { read_inside<T>(image, piece, levels, reading); });
}

void write_inside_row(const float* levels, const ImageView& image, Piece piece, Alpha alpha) {
    visit_depth(image.info.depth(), [&]<class T>(T) { write_as<T>(levels, image, piece, alpha); });
}

}  // namespace warpshop::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::cpu {

HWY_EXPORT(read_inside_row);
HWY_EXPORT(write_inside_row);

void read_row(const ImageView& image, Piece piece, float* levels, const Reading& reading) {
    const auto read_inside = HWY_DYNAMIC_DISPATCH(read_inside_row);
    const int width = image.info.width;
    const int channels = reading.as_rgba ? 4 : image.info.channels();
    const int end = piece.x + piece.count;
    for (int x = piece.x; x < end;) {
        // A run of columns that goes forwards through the picture, stands still or goes backwards.
        const int source = border_index(x, width, reading.border);
        const int direction = border_index(x + 1, width, reading.border) - source;
        int count = 0;
        if (direction == 0) {
            count = (x < 0 ? std::min(end, 0) : end) - x;
            read_inside(image, {source, piece.y, 1}, levels, reading);
            for (int i = channels; i < count * channels; ++i) levels[i] = levels[i & (channels - 1)];
        } else if (direction == -1) {
            count = std::min(end - x, source + 1);
            read_inside(image, {source + 1 - count, piece.y, count}, levels, reading);
            for (int i = 0; i < count / 2; ++i) {
                std::swap_ranges(levels + i * channels, levels + (i + 1) * channels,
                                 levels + (count - 1 - i) * channels);
            }
        } else {
            count = std::min(end - x, width - source);
            read_inside(image, {source, piece.y, count}, levels, reading);
        }
        x += count;
        levels += count * channels;
    }
}

void write_row(const float* levels, const ImageView& image, Piece piece, Alpha alpha) {
    HWY_DYNAMIC_DISPATCH(write_inside_row)(levels, image, piece, alpha);
}

void for_each_piece(const Job& job, const std::function<void(Piece)>& work) {
    const int width = job.output.info.width;
    for_each_row(job, [&](int y) {
        for (int x = 0; x < width; x += piece_pixels) work({x, y, std::min(piece_pixels, width - x)});
    });
}

}  // namespace warpshop::cpu
#endif
