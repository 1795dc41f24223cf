#include <algorithm>
#include <numbers>

#include "gpu/cpu/parallel.h"
#include "gpu/cpu/rows.h"
#include "gpu/cpu/scratch.h"
#include "gpu/filters/bilateral/bilateral.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/bilateral/cpu.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::bilateral::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

namespace {

/// It stops short of the subnormal numbers, which are slow.
HWY_INLINE FloatVector power_of_two(FloatVector power) { return two_to_the(hn::Max(power, splat(-100))); }

/// A tile and its halo as a plane of floats for each channel.
class Planes {
public:
    Planes(const Job& job, const cpu::Tile& tile, int radius)
        : pitch(cpu::scratch_pitch<float>(tile.width + 2 * radius)),
          plane(pitch * (tile.height + 2 * radius)),
          memory_(plane * job.input.info.channels()) {
        const int count = tile.width + 2 * radius;
        for (int row = 0; row < tile.height + 2 * radius; ++row) {
            const cpu::Piece piece{tile.x - radius, clamp_index(tile.y - radius + row, job.input.info.height), count};
            float* to = memory_.data() + row * pitch;
            if (job.input.info.is_gray()) {
                cpu::read_row(job.input, piece, to);
                continue;
            }
            cpu::PieceLevels pixels;
            cpu::read_row(job.input, piece, pixels.data());
            for (int x = 0; x < count; x += lanes) {
                FloatVector channels[4];
                hn::LoadInterleaved4(Floats(), pixels.data() + 4 * x, channels[0], channels[1], channels[2],
                                     channels[3]);
                for (int channel = 0; channel < 4; ++channel) store(channels[channel], to + channel * plane + x);
            }
        }
    }

    const float* at(int x, int y) const { return memory_.data() + y * pitch + x; }

    const size_t pitch;
    const size_t plane;

private:
    cpu::Scratch<float> memory_;
};

/// The weights as powers of two.
struct Powers {
    int radius;
    /// For each neighbour in the square.
    std::vector<float> of_distance;
    float of_squared_difference;
};

/// Averages the differences from the centre, which lose less to rounding than the colours would.
template <int Colors, bool HasAlpha>
void smooth_vector(const Planes& planes, const Powers& powers, int x, int y, float* results) {
    const int side = 2 * powers.radius + 1;
    FloatVector center[Colors];
    FloatVector sums[Colors];
    for (int c = 0; c < Colors; ++c) {
        center[c] = load(planes.at(x + powers.radius, y + powers.radius) + c * planes.plane);
        sums[c] = splat(0);
    }
    FloatVector weights = splat(0);
    FloatVector visible = splat(0);
    for (int j = 0; j < side; ++j) {
        FloatVector row_weights = splat(0);
        FloatVector row_visible = splat(0);
        for (int i = 0; i < side; ++i) {
            const float* neighbor = planes.at(x + i, y + j);
            FloatVector differences[Colors];
            FloatVector squares = splat(0);
            for (int c = 0; c < Colors; ++c) {
                differences[c] = load(neighbor + c * planes.plane) - center[c];
                squares = hn::MulAdd(differences[c], differences[c], squares);
            }
            FloatVector weight = power_of_two(
                hn::MulAdd(squares, splat(powers.of_squared_difference), splat(powers.of_distance[j * side + i])));
            row_weights += weight;
            if constexpr (HasAlpha) {
                weight *= load(neighbor + 3 * planes.plane);
                row_visible += weight;
            }
            for (int c = 0; c < Colors; ++c) sums[c] = hn::MulAdd(weight, differences[c], sums[c]);
        }
        weights += row_weights;
        visible += HasAlpha ? row_visible : row_weights;
    }
    for (int c = 0; c < Colors; ++c)
        sums[c] = hn::IfThenElseZero(hn::Gt(visible, splat(0)), center[c] + sums[c] / visible);
    if constexpr (Colors == 1) {
        store(sums[0], results + x);
    } else {
        hn::StoreInterleaved4(sums[0], sums[1], sums[2], visible / weights, Floats(), results + 4 * x);
    }
}

}  // namespace

void smooth(const Job& job) {
    const ImageInfo& info = job.input.info;
    const auto power_for = [](double sigma) { return -std::numbers::log2e / (2 * sigma * sigma); };
    Powers powers{
        job.step.integer("radius"), {}, static_cast<float>(power_for(job.step.number("range") * info.full_scale()))};
    const double of_squared_distance = power_for(job.step.number("spatial"));
    for (int j = -powers.radius; j <= powers.radius; ++j) {
        for (int i = -powers.radius; i <= powers.radius; ++i)
            powers.of_distance.push_back(static_cast<float>((i * i + j * j) * of_squared_distance));
    }
    const auto smooth_at = info.is_gray()   ? smooth_vector<1, false>
                           : info.has_alpha ? smooth_vector<3, true>
                                            : smooth_vector<3, false>;
    cpu::for_each_tile(job, cpu::piece_pixels / 2, 32, [&](const cpu::Tile& tile) {
        const Planes planes(job, tile, powers.radius);
        for (int y = 0; y < tile.height; ++y) {
            cpu::PieceLevels results;
            for (int x = 0; x < tile.width; x += lanes) smooth_at(planes, powers, x, y, results.data());
            cpu::write_row(results.data(), job.output, {tile.x, tile.y + y, tile.width});
        }
    });
}

}  // namespace warpshop::filters::bilateral::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::bilateral {

HWY_EXPORT(smooth);

void run_cpu(const Job& job) { HWY_DYNAMIC_DISPATCH(smooth)(job); }

}  // namespace warpshop::filters::bilateral
#endif
