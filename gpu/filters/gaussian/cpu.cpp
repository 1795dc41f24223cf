#include <algorithm>

#include "gpu/cpu/parallel.h"
#include "gpu/cpu/scratch.h"
#include "gpu/filters/gaussian/cpu.h"
#include "gpu/filters/gaussian/gaussian.h"
#include "gpu/filters/gaussian/taps.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/gaussian/cpu.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::gaussian::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

/// `center` has the radius in pixels to either side. Both arrays have room for four more vectors.
void blur_along(const float* center, int count, int channels, const std::vector<float>& taps, float* results) {
    const float* weights = taps.data();
    const int radius = static_cast<int>(taps.size()) - 1;
    for (int i = 0; i < count; i += 4 * lanes) {
        FloatVector sums[4] = {splat(0), splat(0), splat(0), splat(0)};
        for (int distance = radius; distance > 0; --distance) {
            const float* left = center + i - distance * channels;
            const float* right = center + i + distance * channels;
            for (int part = 0; part < 4; ++part) {
                sums[part] = hn::MulAdd(splat(weights[distance]),
                                        load(left + part * lanes) + load(right + part * lanes), sums[part]);
            }
        }
        for (int part = 0; part < 4; ++part) {
            store(hn::MulAdd(splat(weights[0]), load(center + i + part * lanes), sums[part]),
                  results + i + part * lanes);
        }
    }
}

/// Makes the rows at `center[0]` and `center[1]` together, which halves the loads: what lies at one distance from
/// the first lies at the next from the second.
void blur_down(const float* const* center, int count, const std::vector<float>& taps, float* upper, float* lower) {
    const float* weights = taps.data();
    const int radius = static_cast<int>(taps.size()) - 1;
    constexpr int parts = 2;
    for (int i = 0; i < count; i += parts * lanes) {
        FloatVector upper_sums[parts];
        FloatVector lower_sums[parts];
        FloatVector above[parts];
        FloatVector below[parts];
        for (int part = 0; part < parts; ++part) {
            upper_sums[part] = lower_sums[part] = splat(0);
            above[part] = load(center[-radius] + i + part * lanes);
            below[part] = load(center[radius + 1] + i + part * lanes);
        }
        for (int distance = radius; distance > 0; --distance) {
            const FloatVector weight = splat(weights[distance]);
            for (int part = 0; part < parts; ++part) {
                const FloatVector next_above = load(center[1 - distance] + i + part * lanes);
                const FloatVector next_below = load(center[distance] + i + part * lanes);
                upper_sums[part] = hn::MulAdd(weight, above[part] + next_below, upper_sums[part]);
                lower_sums[part] = hn::MulAdd(weight, next_above + below[part], lower_sums[part]);
                above[part] = next_above;
                below[part] = next_below;
            }
        }
        for (int part = 0; part < parts; ++part) {
            store(hn::MulAdd(splat(weights[0]), above[part], upper_sums[part]), upper + i + part * lanes);
            store(hn::MulAdd(splat(weights[0]), below[part], lower_sums[part]), lower + i + part * lanes);
        }
    }
}

}  // namespace warpshop::filters::gaussian::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::gaussian {

HWY_EXPORT(blur_along);
HWY_EXPORT(blur_down);

namespace {

void blur_tile(const Job& job, const cpu::Tile& tile, const std::vector<float>& taps,
               const std::function<void(cpu::Piece, float*)>& take) {
    const int radius = static_cast<int>(taps.size()) - 1;
    const int height = job.input.info.height;
    const int channels = job.input.info.channels();
    const int samples = tile.width * channels;
    const size_t pitch = cpu::scratch_pitch<float>(round_up(samples, 64));
    const int window = 2 * radius + 2;
    const int ring_rows = std::min(window, height);
    const cpu::Scratch<float> ring(ring_rows * pitch);
    const cpu::Scratch<float> source(pitch + 2 * radius * channels);
    const cpu::Scratch<float> results(2 * pitch);

    std::vector<float*> rows(tile.height + window);
    for (int k = 0; k < std::ssize(rows); ++k)
        rows[k] = ring.data() + clamp_index(tile.y - radius + k, height) % ring_rows * pitch;

    int unread = std::max(tile.y - radius, 0);
    for (int y = tile.y; y < tile.y + tile.height; y += 2) {
        for (; unread <= std::min(y + 1 + radius, height - 1); ++unread) {
            cpu::check_stop(job);
            cpu::read_row(job.input, {tile.x - radius, unread, tile.width + 2 * radius}, source.data(),
                          {cpu::Alpha::premultiplied});
            HWY_DYNAMIC_DISPATCH(blur_along)
            (source.data() + radius * channels, samples, channels, taps, rows[unread - tile.y + radius]);
        }
        HWY_DYNAMIC_DISPATCH(blur_down)
        (&rows[y - tile.y + radius], samples, taps, results.data(), results.data() + pitch);
        take({tile.x, y, tile.width}, results.data());
        if (y + 1 < tile.y + tile.height) take({tile.x, y + 1, tile.width}, results.data() + pitch);
    }
}

}  // namespace

void blur(const Job& job, double sigma, const std::function<void(cpu::Piece, float*)>& take) {
    const std::vector<float> taps = taps_of(sigma);
    const int radius = radius_of(sigma);
    // The rows that one result needs should stay in the second-level cache.
    constexpr int cached_samples = 48 * 1024;
    const int samples = std::clamp(cached_samples / (2 * radius + 2) / 64 * 64, 128, 4 * cpu::piece_pixels);
    cpu::for_each_tile(job, samples / job.input.info.channels(), std::max(128, 32 * radius),
                       [&](const cpu::Tile& tile) { blur_tile(job, tile, taps, take); });
}

void run_cpu(const Job& job) {
    blur(job, job.step.number("sigma"), [&](cpu::Piece piece, const float* levels) {
        cpu::write_row(levels, job.output, piece, cpu::Alpha::premultiplied);
    });
}

}  // namespace warpshop::filters::gaussian
#endif
