#pragma once

#include <algorithm>
#include <cfloat>
#include <utility>

#include "gpu/core/tone_curve.h"
#include "gpu/filters/common/portable.h"

namespace warpshop::filters::denoise {

// Shrinkage of the cosine transform. In a square of 8 x 8 pixels, detail gathers in a few strong waves, while noise
// spreads evenly over all 64. So the weak waves are faded out. Eight grids of squares, shifted against each other, are
// averaged, so that no square's edge shows.
//
//   picture -> planes of brightness and colour -> the noise in each -> 8 x (waves, fade, back, add up) -> picture

inline constexpr int side = 8;

/// Floats with a mirrored margin, so that no square needs a test for the picture's edge. They lie one above another.
struct Planes {
    float* data;
    int width;
    int height;

    WARPSHOP_HD float* at(int plane, int x, int y) const {
        return data + (static_cast<size_t>(plane) * height + y) * width + x;
    }
};

/// The places at which noise is measured.
struct Lattice {
    int columns;
    int rows;

    WARPSHOP_HD int size() const { return columns * rows; }
};

inline Lattice lattice_of(const ImageInfo& info) {
    return {std::clamp(info.width / 2, 1, 48), std::clamp(info.height / 2, 1, 48)};
}

/// A median for each plane, then two percentiles of the brightness.
enum Statistic { darkest = 3, brightest, statistics };

inline constexpr float over_root_2 = 0.70710678F;
inline constexpr float over_root_3 = 0.57735027F;
inline constexpr float over_root_6 = 0.40824829F;

struct Split {
    ImageView input;
    Planes noisy;
    Planes clean;

    WARPSHOP_HD void operator()(int x, int y) const {
        const Levels pixel = read_levels(input, border_index(x - side, input.info.width, Border::mirror),
                                         border_index(y - side, input.info.height, Border::mirror));
        *noisy.at(0, x, y) = (pixel.c[0] + pixel.c[1] + pixel.c[2]) * over_root_3;
        *clean.at(0, x, y) = 0;
        if (input.info.is_gray()) return;
        *noisy.at(1, x, y) = (pixel.c[0] - pixel.c[2]) * over_root_2;
        *noisy.at(2, x, y) = (pixel.c[0] - 2 * pixel.c[1] + pixel.c[2]) * over_root_6;
        *clean.at(1, x, y) = *clean.at(2, x, y) = 0;
    }
};

/// The finest checkerboard holds next to nothing but noise.
struct Measure {
    ImageInfo info;
    Planes noisy;
    Lattice lattice;
    float* lists;

    WARPSHOP_HD void operator()(int place, int list) const {
        const int x = side + place % lattice.columns * info.width / lattice.columns;
        const int y = side + place / lattice.columns * info.height / lattice.rows;
        const float* at = noisy.at(list == darkest || info.is_gray() ? 0 : list, x, y);
        const float value = list == darkest ? at[0] : fabsf(at[0] - at[1] - at[noisy.width] + at[noisy.width + 1]) / 2;
        lists[list * lattice.size() + place] = fabsf(value) <= FLT_MAX ? value : 0;
    }
};

/// Each value counts those before it in order, and so learns whether it is a wanted percentile.
struct Rank {
    int count;
    const float* lists;
    float* results;

    WARPSHOP_HD void operator()(int place, int list) const {
        const float* values = lists + list * count;
        const float own = values[place];
        int rank = 0;
        for (int other = 0; other < count; ++other)
            rank += (other < place ? values[other] <= own : values[other] < own) ? 1 : 0;
        if (rank == count * (list == darkest ? 5 : 50) / 100) results[list] = own;
        if (list == darkest && rank == count * 95 / 100) results[brightest] = own;
    }
};

/// The orthonormal basis: `wave(k, n)` is the k-th cosine at pixel n.
WARPSHOP_HD constexpr float wave(int k, int n) {
    constexpr float half_cosines[] = {
        0.5F, 0.49039264F, 0.46193977F, 0.41573481F, 0.35355339F, 0.27778512F, 0.19134172F, 0.09754516F, 0};
    const int sixteenths = k == 0 ? 4 : (2 * n + 1) * k % 32;
    const int folded = sixteenths > 16 ? 32 - sixteenths : sixteenths;
    return folded > 8 ? -half_cosines[16 - folded] : half_cosines[folded];
}

/// Of eight values `Stride` apart. Even waves are symmetric and odd ones are not, which halves the products.
template <int Stride, int... K>
WARPSHOP_HD void to_waves(float* values, std::integer_sequence<int, K...> /*waves*/) {
    const float parts[] = {(values[K / 2 * Stride] + (K % 2 == 0 ? 1.F : -1.F) * values[(7 - K / 2) * Stride])...};
    ((values[K * Stride] = wave(K, 0) * parts[K % 2] + wave(K, 1) * parts[2 + K % 2] + wave(K, 2) * parts[4 + K % 2] +
                           wave(K, 3) * parts[6 + K % 2]),
     ...);
}

template <int Stride, int... N>
WARPSHOP_HD void from_waves(float* values, std::integer_sequence<int, N...> /*pixels*/) {
    const float parts[] = {(wave(N % 2, N / 2) * values[N % 2 * Stride] +
                            wave(2 + N % 2, N / 2) * values[(2 + N % 2) * Stride] +
                            wave(4 + N % 2, N / 2) * values[(4 + N % 2) * Stride] +
                            wave(6 + N % 2, N / 2) * values[(6 + N % 2) * Stride])...};
    ((values[N * Stride] =
          N < 4 ? parts[2 * N % 8] + parts[2 * N % 8 + 1] : parts[2 * (7 - N) % 8] - parts[2 * (7 - N) % 8 + 1]),
     ...);
}

struct alignas(8) Pair {
    float left;
    float right;
};

/// A thread takes a whole square, which stays in its registers. The squares of one grid do not overlap.
struct Shrink {
    Planes noisy;
    Planes clean;
    const float* measured;
    float strength;
    int square_rows;
    int shift_x;
    int shift_y;

    /// sin², so that two squares half a side apart add up to 1.
    WARPSHOP_HD static constexpr float window(int n) {
        constexpr float rise[] = {0.03806023F, 0.30865828F, 0.69134172F, 0.96193977F};
        return rise[n < 4 ? n : 7 - n];
    }

    WARPSHOP_HD float threshold(int plane) const {
        // The median of normal noise's magnitude is 0.6745 sigma. The factors did best on photographs with known noise.
        const float sigma = measured[plane] / 0.6745F + 0.002F * (measured[brightest] - measured[darkest]);
        return strength / 0.3F * (plane == 0 ? 2.3F : 3.2F) * sigma;
    }

    WARPSHOP_HD void operator()(int column, int stacked_row) const {
        const int plane = stacked_row / square_rows;
        const int left = column * side + shift_x;
        const int top = stacked_row % square_rows * side + shift_y;
        constexpr std::make_integer_sequence<int, side> eight;
        float square[side * side];
        WARPSHOP_UNROLL
        for (int index = 0; index < side * side; index += 2) {
            const Pair pair = *reinterpret_cast<const Pair*>(noisy.at(plane, left + index % side, top + index / side));
            square[index] = pair.left;
            square[index + 1] = pair.right;
        }
        WARPSHOP_UNROLL
        for (int line = 0; line < side; ++line) to_waves<side>(square + line, eight);
        WARPSHOP_UNROLL
        for (int line = 0; line < side; ++line) to_waves<1>(square + line * side, eight);

        const float mean = square[0];
        const float per_threshold = 1 / held_within(threshold(plane), 1e-30F, FLT_MAX);
        WARPSHOP_UNROLL
        for (float& amplitude : square) {
            const float ratio = amplitude * per_threshold;
            amplitude -= quick_quotient(amplitude, 1 + ratio * ratio * (ratio * ratio));
        }
        square[0] = mean;

        WARPSHOP_UNROLL
        for (int line = 0; line < side; ++line) from_waves<1>(square + line * side, eight);
        WARPSHOP_UNROLL
        for (int line = 0; line < side; ++line) from_waves<side>(square + line, eight);
        WARPSHOP_UNROLL
        for (int index = 0; index < side * side; index += 2) {
            auto& sum = *reinterpret_cast<Pair*>(clean.at(plane, left + index % side, top + index / side));
            const float share = window(index / side) / 2;
            sum = {sum.left + square[index] * (share * window(index % side)),
                   sum.right + square[index + 1] * (share * window(index % side + 1))};
        }
    }
};

struct Join {
    ImageView input;
    ImageView output;
    Planes clean;

    WARPSHOP_HD void operator()(int x, int y) const {
        const bool is_gray = input.info.is_gray();
        const float gray = *clean.at(0, x + side, y + side) * over_root_3;
        const float warm = is_gray ? 0 : *clean.at(1, x + side, y + side) * over_root_2;
        const float purple = is_gray ? 0 : *clean.at(2, x + side, y + side) * over_root_6;
        const float alpha = input.info.has_alpha ? read_levels(input, x, y).c[3] : 0;
        write_levels(output, x, y, {{gray + warm + purple, gray - 2 * purple, gray - warm + purple, alpha}});
    }
};

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const ImageInfo& info = job.input.info;
    const int planes = info.is_gray() ? 1 : 3;
    const int columns = divide_up(info.width, side) + 1;
    const int rows = divide_up(info.height, side) + 1;
    const auto make_planes = [&](size_t slot) {
        const int width = (columns + 1) * side;
        const int height = (rows + 1) * side;
        return Planes{runner.template scratch<float>(slot, static_cast<size_t>(planes) * width * height), width,
                      height};
    };
    const Planes noisy = make_planes(0);
    const Planes clean = make_planes(1);
    const Lattice lattice = lattice_of(info);
    auto* const lists = runner.template scratch<float>(2, (darkest + 1) * lattice.size());
    auto* const measured = runner.template scratch<float>(3, statistics);
    const auto strength = static_cast<float>(job.step.number("strength"));

    runner.each("split", noisy.width, noisy.height, 60, Split{job.input, noisy, clean});
    runner.each("measure", lattice.size(), darkest + 1, 100, Measure{info, noisy, lattice, lists});
    runner.each("rank", lattice.size(), darkest + 1, 4.0 * lattice.size(), Rank{lattice.size(), lists, measured});
    for (int shift_y = 0; shift_y < side; shift_y += 2) {
        for (int shift_x = shift_y % 4; shift_x < side; shift_x += 4) {
            runner.each("shrink", columns, planes * rows, 3000,
                        Shrink{noisy, clean, measured, strength, rows, shift_x, shift_y});
        }
    }
    runner.each("join", info.width, info.height, 40, Join{job.input, job.output, clean});
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::denoise
