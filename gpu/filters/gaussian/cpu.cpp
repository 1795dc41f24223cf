#include <algorithm>

#include "gpu/cpu/parallel.h"
#include "gpu/cpu/scratch.h"
#include "gpu/filters/gaussian/cpu.h"
#include "gpu/filters/gaussian/gaussian.h"
#include "gpu/filters/gaussian/recursive.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/gaussian/cpu.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::gaussian::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

namespace {

HWY_INLINE FloatVector add_weighted(FloatVector weight, FloatVector level, FloatVector sum) {
    return hn::MulAdd(weight, level, sum);
}

HWY_INLINE ShortVector add_weighted(ShortVector weight, ShortVector level, ShortVector sum) {
    return sum + hn::MulFixedPoint15(weight, level);
}

/// `center` has the radius in pixels to either side. Both arrays have room for four more vectors.
template <class Level>
void blur_along(const Level* center, int count, int channels, const std::vector<Level>& taps, Level* results) {
    constexpr hn::ScalableTag<Level> tag;
    constexpr int step = static_cast<int>(hn::MaxLanes(tag));
    using Vector = hn::Vec<decltype(tag)>;
    const Level* weights = taps.data();
    const int radius = static_cast<int>(taps.size()) - 1;
    for (int i = 0; i < count; i += 4 * step) {
        Vector sums[4] = {hn::Zero(tag), hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
        for (int distance = radius; distance > 0; --distance) {
            const Level* left = center + i - distance * channels;
            const Level* right = center + i + distance * channels;
            for (int part = 0; part < 4; ++part) {
                sums[part] =
                    add_weighted(hn::Set(tag, weights[distance]),
                                 hn::LoadU(tag, left + part * step) + hn::LoadU(tag, right + part * step), sums[part]);
            }
        }
        for (int part = 0; part < 4; ++part) {
            hn::StoreU(add_weighted(hn::Set(tag, weights[0]), hn::LoadU(tag, center + i + part * step), sums[part]),
                       tag, results + i + part * step);
        }
    }
}

/// Makes the rows at `center[0]` and `center[1]` together, which halves the loads: what lies at one distance from
/// the first lies at the next from the second.
template <class Level>
void blur_down(const Level* const* center, int count, const std::vector<Level>& taps, Level* upper, Level* lower) {
    constexpr hn::ScalableTag<Level> tag;
    constexpr int step = static_cast<int>(hn::MaxLanes(tag));
    using Vector = hn::Vec<decltype(tag)>;
    const Level* weights = taps.data();
    const int radius = static_cast<int>(taps.size()) - 1;
    constexpr int parts = 2;
    for (int i = 0; i < count; i += parts * step) {
        Vector upper_sums[parts];
        Vector lower_sums[parts];
        Vector above[parts];
        Vector below[parts];
        for (int part = 0; part < parts; ++part) {
            upper_sums[part] = lower_sums[part] = hn::Zero(tag);
            above[part] = hn::LoadU(tag, center[-radius] + i + part * step);
            below[part] = hn::LoadU(tag, center[radius + 1] + i + part * step);
        }
        for (int distance = radius; distance > 0; --distance) {
            const Vector weight = hn::Set(tag, weights[distance]);
            for (int part = 0; part < parts; ++part) {
                const Vector next_above = hn::LoadU(tag, center[1 - distance] + i + part * step);
                const Vector next_below = hn::LoadU(tag, center[distance] + i + part * step);
                upper_sums[part] = add_weighted(weight, above[part] + next_below, upper_sums[part]);
                lower_sums[part] = add_weighted(weight, next_above + below[part], lower_sums[part]);
                above[part] = next_above;
                below[part] = next_below;
            }
        }
        for (int part = 0; part < parts; ++part) {
            hn::StoreU(add_weighted(hn::Set(tag, weights[0]), above[part], upper_sums[part]), tag,
                       upper + i + part * step);
            hn::StoreU(add_weighted(hn::Set(tag, weights[0]), below[part], lower_sums[part]), tag,
                       lower + i + part * step);
        }
    }
}

void read_levels(const ImageView& image, cpu::Piece piece, float* levels) {
    cpu::read_row(image, piece, levels, {cpu::Alpha::premultiplied});
}

void read_levels(const ImageView& image, cpu::Piece piece, int16_t* levels) {
    const int channels = image.info.channels();
    const int first = std::max(piece.x, 0);
    const int before = (first - piece.x) * channels;
    const int inside = (std::min(piece.x + piece.count, image.info.width) - first) * channels;
    const uint8_t* from = image.row<uint8_t>(piece.y) + static_cast<size_t>(first) * channels;
    for (int i = 0; i < inside; i += short_lanes) {
        hn::StoreU(load_fixed(from + i), Shorts(), levels + before + i);
    }
    for (int i = before - 1; i >= 0; --i) levels[i] = levels[i + channels];
    for (int i = before + inside; i < piece.count * channels; ++i) levels[i] = levels[i - channels];
}

template <class Level, class Taker>
void blur_tile(const Job& job, const cpu::Tile& tile, const std::vector<Level>& taps, const Taker& take) {
    const int radius = static_cast<int>(taps.size()) - 1;
    const int height = job.input.info.height;
    const int channels = job.input.info.channels();
    const ptrdiff_t pixel_bytes = job.input.info.pixel_bytes();
    const int samples = tile.width * channels;
    const size_t pitch = cpu::scratch_pitch<Level>(round_up(samples, 4 * short_lanes));
    const int window = 2 * radius + 2;
    const int ring_rows = std::min(window, height);
    const cpu::Scratch<Level> ring(ring_rows * pitch);
    const cpu::Scratch<Level> source(pitch + 2 * radius * channels);
    const cpu::Scratch<Level> results(2 * pitch);

    std::vector<Level*> rows(tile.height + window);
    for (int k = 0; k < std::ssize(rows); ++k)
        rows[k] = ring.data() + clamp_index(tile.y - radius + k, height) % ring_rows * pitch;

    int unread = std::max(tile.y - radius, 0);
    for (int y = tile.y; y < tile.y + tile.height; y += 2) {
        for (; unread <= std::min(y + 1 + radius, height - 1); ++unread) {
            cpu::check_stop(job);
            read_levels(job.input, {tile.x - radius, unread, tile.width + 2 * radius}, source.data());
            cpu::prefetch(job.input.row(std::min(unread + 2, height - 1)) + tile.x * pixel_bytes,
                          tile.width * pixel_bytes);
            blur_along(source.data() + radius * channels, samples, channels, taps, rows[unread - tile.y + radius]);
        }
        blur_down(&rows[y - tile.y + radius], samples, taps, results.data(), results.data() + pitch);
        take({tile.x, y, tile.width}, results.data());
        if (y + 1 < tile.y + tile.height) take({tile.x, y + 1, tile.width}, results.data() + pitch);
    }
}

template <class Level, class Taker>
void blur_tiles(const Job& job, const std::vector<Level>& taps, const Taker& take) {
    const int radius = static_cast<int>(taps.size()) - 1;
    // The rows that one result needs should stay in the second-level cache.
    constexpr int cached_samples = 192 * 1024 / sizeof(Level);
    const int samples = std::clamp(cached_samples / (2 * radius + 2) / 128 * 128, 128, 4 * cpu::piece_pixels);
    cpu::for_each_tile(job, samples / job.input.info.channels(), std::max(128, 32 * radius),
                       [&](const cpu::Tile& tile) { blur_tile(job, tile, taps, take); });
}

}  // namespace

void blur_in_floats(const Job& job, const std::vector<float>& taps, const Take& take) { blur_tiles(job, taps, take); }

void blur_in_fixed_point(const Job& job, const std::vector<int16_t>& taps) {
    const int channels = job.output.info.channels();
    blur_tiles(job, taps, [&](cpu::Piece piece, const int16_t* levels) {
        uint8_t* to = job.output.row<uint8_t>(piece.y) + static_cast<size_t>(piece.x) * channels;
        const int samples = piece.count * channels;
        for (int i = 0; i < samples; i += short_lanes) {
            store_within(fixed_to_bytes(hn::Load(Shorts(), levels + i)), to + i, samples - i);
        }
    });
}

}  // namespace warpshop::filters::gaussian::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::gaussian {

HWY_EXPORT(blur_in_floats);
HWY_EXPORT(blur_in_fixed_point);

namespace {

/// Each product is rounded to 1/64 of a level. Up to this radius the two passes lose less than half a level together,
/// so a flat picture, and an opaque one's alpha, stay as they are.
constexpr int widest_in_fixed_point = 24;

/// With 15 bits of fraction. The centre takes what makes them add up to one, as nearly as its type allows.
std::vector<int16_t> fixed_point_taps(const std::vector<float>& taps) {
    constexpr int one = 1 << 15;
    std::vector<int16_t> fixed(taps.size());
    int rest = one;
    for (size_t distance = 1; distance < taps.size(); ++distance) {
        fixed[distance] = static_cast<int16_t>(std::lround(taps[distance] * one));
        rest -= 2 * fixed[distance];
    }
    fixed[0] = static_cast<int16_t>(std::min(rest, one - 1));
    return fixed;
}

}  // namespace

void blur(const Job& job, const Take& take) {
    const double sigma = job.step.number("sigma");
    if (radius_of(sigma) > widest_direct_radius) return blur_with_sweeps(job, take);
    HWY_DYNAMIC_DISPATCH(blur_in_floats)(job, taps_of(sigma), take);
}

void run_cpu(const Job& job) {
    const ImageInfo& info = job.input.info;
    const double sigma = job.step.number("sigma");
    if (info.depth() == Depth::u8 && !info.has_alpha && radius_of(sigma) <= widest_in_fixed_point) {
        return HWY_DYNAMIC_DISPATCH(blur_in_fixed_point)(job, fixed_point_taps(taps_of(sigma)));
    }
    blur(job, [&](cpu::Piece piece, const float* levels) {
        cpu::write_row(levels, job.output, piece, cpu::Alpha::premultiplied);
    });
}

}  // namespace warpshop::filters::gaussian
#endif
