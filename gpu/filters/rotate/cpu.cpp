#include <algorithm>

#include "gpu/cpu/parallel.h"
#include "gpu/cpu/rows.h"
#include "gpu/cpu/scratch.h"
#include "gpu/filters/rotate/geometry.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/rotate/cpu.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::rotate::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

namespace {

constexpr int tile_side = 64;
/// The source under a tile at any angle, with the neighbours that bicubic needs, fits a square of this side.
constexpr int patch_side = 100;
/// Positions within a patch are fixed point.
constexpr int fraction_bits = 23;

int32_t to_fixed(double position) { return static_cast<int32_t>(std::lrint(position * (1 << fraction_bits))); }

/// A vector of the pixels that begin at these offsets.
template <int Channels, class Tag = Floats>
HWY_INLINE hn::Vec<Tag> fetch(const float* patch, const int32_t* offsets) {
    if constexpr (Channels == 1) {
        return hn::GatherIndex(Tag(), patch, hn::Load(Ints(), offsets));
    } else if constexpr (hn::MaxLanes(Tag()) == 4) {
        return hn::Load(Tag(), patch + *offsets);
    } else {
        using Half = hn::Half<Tag>;
        return hn::Combine(Tag(), fetch<4, Half>(patch, offsets + hn::MaxLanes(Half()) / 4),
                           fetch<4, Half>(patch, offsets));
    }
}

HWY_INLINE FloatVector fraction_of(IntVector position) {
    const IntVector bits_of_one = hn::BitCast(Ints(), splat(1));
    return hn::BitCast(Floats(), hn::OrAnd(bits_of_one, position, hn::Set(Ints(), (1 << fraction_bits) - 1))) -
           splat(1);
}

HWY_INLINE FloatVector between(FloatVector from, FloatVector to, FloatVector t) {
    return hn::MulAdd(to - from, t, from);
}

/// Catmull-Rom weights.
struct Cubic {
    FloatVector weights[4];

    HWY_INLINE explicit Cubic(FloatVector t) {
        const FloatVector rest = splat(1) - t;
        const FloatVector bump = splat(-0.5F) * t * rest;
        weights[0] = bump * rest;
        weights[1] = hn::MulAdd(bump, hn::MulSub(splat(3), t, splat(2)), rest);
        weights[2] = hn::MulAdd(bump, hn::MulSub(splat(3), rest, splat(2)), t);
        weights[3] = bump * t;
    }
};

/// `pixels_at(shift)` gives a vector of the pixels that lie so many samples after those under the positions.
template <int Channels, Interpolation Kind, class PixelsAt>
HWY_INLINE FloatVector interpolate(const PixelsAt& pixels_at, IntVector x, IntVector y) {
    constexpr int pitch = patch_side * Channels;
    if constexpr (Kind == Interpolation::nearest) {
        return pixels_at(0);
    } else if constexpr (Kind == Interpolation::bilinear) {
        const FloatVector t = fraction_of(x);
        return between(between(pixels_at(0), pixels_at(Channels), t),
                       between(pixels_at(pitch), pixels_at(pitch + Channels), t), fraction_of(y));
    } else {
        const Cubic across(fraction_of(x));
        const Cubic down(fraction_of(y));
        FloatVector sum = splat(0);
        for (int j = 0; j < 4; ++j) {
            FloatVector row = splat(0);
            for (int i = 0; i < 4; ++i) {
                row = hn::MulAdd(across.weights[i], pixels_at((j - 1) * pitch + (i - 1) * Channels), row);
            }
            sum = hn::MulAdd(down.weights[j], row, sum);
        }
        return sum;
    }
}

template <int Channels, Interpolation Kind>
HWY_INLINE FloatVector interpolate_at(const float* patch, const int32_t* offsets, IntVector x, IntVector y) {
    // At a small angle, a vector's pixels nearly always follow each other in the source too.
    bool is_run = true;
    for (int pixel = 1; pixel < lanes / Channels; ++pixel) is_run &= offsets[pixel] == offsets[0] + pixel * Channels;
    if (is_run)
        return interpolate<Channels, Kind>([=](int shift) HWY_ATTR { return load(patch + *offsets + shift); }, x, y);
    return interpolate<Channels, Kind>([=](int shift) HWY_ATTR { return fetch<Channels>(patch + shift, offsets); }, x,
                                       y);
}

/// How far each pixel of a tile's row lies from the first in the source, once for each of `Repeats` samples.
template <int Repeats>
struct Strides {
    alignas(64) int32_t x[tile_side * Repeats];
    alignas(64) int32_t y[tile_side * Repeats];

    explicit Strides(const Geometry& geometry) {
        for (int pixel = 0; pixel < tile_side; ++pixel) {
            std::fill_n(x + pixel * Repeats, Repeats, to_fixed(geometry.cosine * pixel));
            std::fill_n(y + pixel * Repeats, Repeats, to_fixed(geometry.sine * pixel));
        }
    }
};

/// Reads a piece of the endless plane that the border makes of the picture.
void read_plane(const Job& job, Edge edge, cpu::Piece piece, const cpu::Reading& reading, float* levels) {
    const ImageInfo& info = job.input.info;
    if (!is_constant(edge)) {
        piece.y = border_index(piece.y, info.height, border_in_y(edge));
        return cpu::read_row(job.input, piece, levels, reading);
    }
    // Writing gives an opaque picture its alpha back, so zeros serve for black as for transparent.
    const int channels = job.output.info.channels();
    const int before = piece.y < 0 || piece.y >= info.height ? piece.count : std::clamp(-piece.x, 0, piece.count);
    const int end = std::clamp(info.width - piece.x, before, piece.count);
    std::fill(levels, levels + before * channels, 0.F);
    cpu::read_row(job.input, {piece.x + before, piece.y, end - before}, levels + before * channels, reading);
    std::fill(levels + end * channels, levels + piece.count * channels, 0.F);
}

/// Between the job's own views. It counts in the whole pictures, so that a part is rounded just as they are.
struct PartGeometry {
    const Geometry& whole;
    const Job& job;

    double source_x(double x, double y) const {
        return whole.source_x(x + job.left, y + job.top) - job.input_place().left;
    }
    double source_y(double x, double y) const {
        return whole.source_y(x + job.left, y + job.top) - job.input_place().top;
    }
};

/// The source pixels that a tile needs.
cpu::Tile patch_under(const PartGeometry& geometry, const cpu::Tile& tile) {
    // The last vector of a row is computed whole.
    const double half_width = (round_up(tile.width, column_alignment) - 1) / 2.0;
    const double half_height = (tile.height - 1) / 2.0;
    const double cosine = std::abs(geometry.whole.cosine);
    const double sine = std::abs(geometry.whole.sine);
    const auto span = [](double center, double reach) {
        // A little beyond the taps of bicubic, for the rounding of positions.
        const auto first = static_cast<int>(std::floor(center - reach - 1.01));
        return std::pair(first, static_cast<int>(std::floor(center + reach + 2.01)) + 1 - first);
    };
    const double x = tile.x + half_width;
    const double y = tile.y + half_height;
    const auto [left, width] = span(geometry.source_x(x, y), half_width * cosine + half_height * sine);
    const auto [top, height] = span(geometry.source_y(x, y), half_width * sine + half_height * cosine);
    return {left, top, width, height};
}

void prefetch_row(const ImageView& image, const cpu::Tile& patch, int row) {
    if (row >= patch.height || patch.y + row < 0 || patch.y + row >= image.info.height) return;
    const ptrdiff_t size = image.info.pixel_bytes();
    const int first = std::clamp(patch.x, 0, image.info.width);
    const int end = std::min(patch.x + patch.width, image.info.width);
    cpu::prefetch(image.row(patch.y + row) + first * size, (end - first) * size);
}

/// The 8-bit RGBA pixel at each offset, and the one to its right. On many processors this is quicker than a gather.
template <class Tag = Ints>
HWY_INLINE hn::Vec<Tag> fetch_pairs(const int32_t* pixels, const int32_t* offsets) {
    if constexpr (hn::MaxLanes(Tag()) == 2) {
        return hn::LoadU(Tag(), pixels + *offsets);
    } else {
        using Half = hn::Half<Tag>;
        return hn::Combine(Tag(), fetch_pairs<Half>(pixels, offsets + hn::MaxLanes(Half()) / 2),
                           fetch_pairs<Half>(pixels, offsets));
    }
}

/// The commonest case needs no patch: a bilinear row of opaque 8-bit RGBA, all of whose source is inside the picture.
/// `corner` is where the offsets count from.
HWY_INLINE void mix_opaque_row(const int32_t* corner, ptrdiff_t pitch, const int32_t* offsets, IntVector start_x,
                               IntVector start_y, const Strides<1>& strides, int32_t* results) {
#pragma GCC unroll 1
    for (int i = 0; i < tile_side; i += lanes) {
        IntVector left[2];
        IntVector right[2];
        for (int row = 0; row < 2; ++row) {
            const IntVector first = fetch_pairs(corner + row * pitch, offsets + i);
            const IntVector second = fetch_pairs(corner + row * pitch, offsets + i + lanes / 2);
            left[row] = hn::ConcatEven(Ints(), second, first);
            right[row] = hn::ConcatOdd(Ints(), second, first);
        }
        const FloatVector across = fraction_of(start_x + hn::Load(Ints(), strides.x + i));
        const FloatVector down = fraction_of(start_y + hn::Load(Ints(), strides.y + i));
        IntVector pixels = hn::Set(Ints(), ~0xffffff);
#pragma GCC unroll 3
        for (int shift = 0; shift < 24; shift += 8) {
            // A colour is mixed where it lies in the pixel: floats scale by a power of two exactly.
            const IntVector mask = hn::Set(Ints(), 0xff << shift);
            const auto color = [&](IntVector four) { return hn::ConvertTo(Floats(), four & mask); };
            const FloatVector level = between(between(color(left[0]), color(right[0]), across),
                                              between(color(left[1]), color(right[1]), across), down);
            pixels = hn::OrAnd(pixels, hn::ConvertTo(Ints(), level + splat(0.49999997F * (1 << shift))), mask);
        }
        hn::StoreU(pixels, Ints(), results + i);
    }
}

bool lies_inside(const cpu::Tile& patch, const ImageInfo& info) {
    return patch.x >= 0 && patch.y >= 0 && patch.x + patch.width <= info.width && patch.y + patch.height <= info.height;
}

bool lies_outside(const cpu::Tile& patch, const ImageInfo& info) {
    return patch.x >= info.width || patch.y >= info.height || patch.x + patch.width <= 0 || patch.y + patch.height <= 0;
}

void clear_tile(const ImageView& image, const cpu::Tile& tile) {
    alignas(64) static constexpr float zeros[4 * tile_side] = {};
    cpu::write_row(zeros, image, {tile.x, tile.y, tile.width});
    const size_t size = image.info.pixel_bytes();
    for (int y = tile.y + 1; y < tile.y + tile.height; ++y) {
        std::memcpy(image.row(y) + tile.x * size, image.row(tile.y) + tile.x * size, tile.width * size);
    }
}

template <int Channels, Interpolation Kind>
void turn_tiles(const Job& job, const Geometry& whole, const cpu::Tile& strip) {
    const PartGeometry geometry{whole, job};
    constexpr int pitch = patch_side * Channels;
    constexpr cpu::Alpha alpha = Kind == Interpolation::nearest ? cpu::Alpha::straight : cpu::Alpha::premultiplied;
    constexpr double shift = Kind == Interpolation::nearest ? 0.5 : 0;
    const auto edge = job.step.choice<Edge>("border");
    const cpu::Reading reading{alpha, border_in_x(edge), Channels == 4};
    const Strides<1> of_pixels(whole);
    const Strides<Channels> of_samples(whole);
    const cpu::Scratch<float> scratch(patch_side * pitch);
    const float* source = scratch.data();
    const bool opaque_rgba8 = job.input.info.format == PixelFormat::rgba8 && !job.output.info.has_alpha;
    const ptrdiff_t pixel_bytes = job.output.info.pixel_bytes();
    const auto input_pitch = static_cast<int>(job.input.pitch / 4);

    for (int x = strip.x, count = 0; x < strip.x + strip.width; x += count) {
        // Positions are rounded from the corners of the whole picture's tiles, so a part may begin within one.
        const int skipped = (x + job.left) % tile_side;
        count = std::min(tile_side - skipped, strip.x + strip.width - x);
        const cpu::Tile patch = patch_under(geometry, {x, strip.y, count, strip.height});
        const cpu::Tile next_patch = patch_under(geometry, {x + count, strip.y, tile_side, strip.height});
        if (is_constant(edge) && lies_outside(patch, job.input.info)) {
            clear_tile(job.output, {x, strip.y, count, strip.height});
            continue;
        }
        const bool direct = Kind == Interpolation::bilinear && Channels == 4 && opaque_rgba8 && count == tile_side &&
                            lies_inside(patch, job.input.info);
        for (int row = 0; row < patch.height && !direct; ++row) {
            read_plane(job, edge, {patch.x, patch.y + row, patch.width}, reading, scratch.data() + row * pitch);
        }
        for (int y = strip.y; y < strip.y + strip.height; ++y) {
            // The processor cannot foresee such short, slanted runs.
            prefetch_row(job.input, next_patch, 2 * (y - strip.y));
            prefetch_row(job.input, next_patch, 2 * (y - strip.y) + 1);
            cpu::prefetch(job.output.row(y) + (x + count) * pixel_bytes, count * pixel_bytes);
            const IntVector start_x = hn::Set(Ints(), to_fixed(geometry.source_x(x - skipped, y) + shift - patch.x));
            const IntVector start_y = hn::Set(Ints(), to_fixed(geometry.source_y(x - skipped, y) + shift - patch.y));
            alignas(64) int32_t offsets[tile_side];
            for (int i = skipped; i < skipped + count; i += lanes) {
                const IntVector column = hn::ShiftRight<fraction_bits>(start_x + hn::Load(Ints(), of_pixels.x + i));
                const IntVector row = hn::ShiftRight<fraction_bits>(start_y + hn::Load(Ints(), of_pixels.y + i));
                hn::Store(direct ? row * hn::Set(Ints(), input_pitch) + column
                                 : row * hn::Set(Ints(), pitch) + hn::ShiftLeft<Channels / 2>(column),
                          Ints(), offsets + i);
            }
            if (direct) {
                mix_opaque_row(job.input.row<int32_t>(patch.y) + patch.x, input_pitch, offsets, start_x, start_y,
                               of_pixels, job.output.row<int32_t>(y) + x);
                continue;
            }
            alignas(64) float levels[tile_side * Channels];
            for (int i = skipped * Channels; i < (skipped + count) * Channels; i += lanes) {
                store(interpolate_at<Channels, Kind>(source, offsets + i / Channels,
                                                     start_x + hn::Load(Ints(), of_samples.x + i),
                                                     start_y + hn::Load(Ints(), of_samples.y + i)),
                      levels + i);
            }
            cpu::write_row(levels + skipped * Channels, job.output, {x, y, count}, alpha);
        }
    }
}

template <Interpolation Kind>
void turn_with(const Job& job, const Geometry& geometry, const cpu::Tile& strip) {
    job.output.info.is_gray() ? turn_tiles<1, Kind>(job, geometry, strip) : turn_tiles<4, Kind>(job, geometry, strip);
}

}  // namespace

/// Each tile's source becomes a patch of floats, border included, so that interpolation needs no checks.
void turn(const Job& job, const Geometry& geometry) {
    const Interpolation kind = interpolation_of(job.step, geometry);
    cpu::for_each_tile(job, 8 * tile_side, tile_side, [&](const cpu::Tile& strip) {
        if (kind == Interpolation::nearest) return turn_with<Interpolation::nearest>(job, geometry, strip);
        if (kind == Interpolation::bilinear) return turn_with<Interpolation::bilinear>(job, geometry, strip);
        turn_with<Interpolation::bicubic>(job, geometry, strip);
    });
}

}  // namespace warpshop::filters::rotate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::rotate {

HWY_EXPORT(turn);

void run_cpu(const Job& job) {
    const Geometry geometry = geometry_of(job.step, job.whole_input(), output_info(job.step, job.whole_input()));
    if (geometry.cosine == 1 && geometry.sine == 0 && !job.part && job.input.info == job.output.info)
        return cpu::copy_input(job);
    HWY_DYNAMIC_DISPATCH(turn)(job, geometry);
}

}  // namespace warpshop::filters::rotate
#endif
