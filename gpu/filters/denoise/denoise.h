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

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const auto mirrored = [this](int column) {
            return border_index(column - side, input.info.width, Border::mirror);
        };
        const auto pixel = read_mapped(input, x, mirrored, border_index(y - side, input.info.height, Border::mirror));
        const auto put = [&](int plane, const RealAt<Column>& value) {
            write_at(noisy.at(plane, 0, y), x, value);
            write_at(clean.at(plane, 0, y), x, 0);
        };
        put(0, (pixel.c[0] + pixel.c[1] + pixel.c[2]) * over_root_3);
        if (input.info.is_gray()) return;
        put(1, (pixel.c[0] - pixel.c[2]) * over_root_2);
        put(2, (pixel.c[0] - 2 * pixel.c[1] + pixel.c[2]) * over_root_6);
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

template <class Real>
WARPSHOP_HD Real sum_of_four(const Real* values, int stride, float first, float second, float third, float fourth) {
    return multiply_add(
        fourth, values[3 * stride],
        multiply_add(third, values[2 * stride], multiply_add(second, values[stride], first * values[0])));
}

/// Of eight values `Stride` apart. Even waves are symmetric and odd ones are not, which halves the products.
template <int Stride, class Real, int... K>
WARPSHOP_HD void to_waves(Real* values, std::integer_sequence<int, K...> /*waves*/) {
    const Real parts[] = {(K % 2 == 0 ? values[K / 2 * Stride] + values[(7 - K / 2) * Stride]
                                      : values[K / 2 * Stride] - values[(7 - K / 2) * Stride])...};
    ((values[K * Stride] = sum_of_four(parts + K % 2, 2, wave(K, 0), wave(K, 1), wave(K, 2), wave(K, 3))), ...);
}

template <int Stride, class Real, int... N>
WARPSHOP_HD void from_waves(Real* values, std::integer_sequence<int, N...> /*pixels*/) {
    const Real parts[] = {sum_of_four(values + N % 2 * Stride, 2 * Stride, wave(N % 2, N / 2), wave(2 + N % 2, N / 2),
                                      wave(4 + N % 2, N / 2), wave(6 + N % 2, N / 2))...};
    ((values[N * Stride] =
          N < 4 ? parts[2 * N % 8] + parts[2 * N % 8 + 1] : parts[2 * (7 - N) % 8] - parts[2 * (7 - N) % 8 + 1]),
     ...);
}

/// A lane takes a whole square, which in a kernel stays in registers. The squares of one grid do not overlap.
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

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column column, int stacked_row) const {
        const int plane = stacked_row / square_rows;
        const int top = stacked_row % square_rows * side + shift_y;
        constexpr std::make_integer_sequence<int, side> eight;
        Real square[side * side];
        WARPSHOP_UNROLL
        for (int line = 0; line < side; ++line)
            read_eight(noisy.at(plane, shift_x, top + line), column, square + line * side);
        WARPSHOP_UNROLL
        for (int line = 0; line < side; ++line) to_waves<side>(square + line, eight);
        WARPSHOP_UNROLL
        for (int line = 0; line < side; ++line) to_waves<1>(square + line * side, eight);

        const Real mean = square[0];
        const float per_threshold = 1 / held_within(threshold(plane), 1e-30F, FLT_MAX);
        WARPSHOP_UNROLL
        for (Real& amplitude : square) {
            const Real ratio = amplitude * per_threshold;
            amplitude -= quick_quotient(amplitude, 1 + ratio * ratio * (ratio * ratio));
        }
        square[0] = mean;

        WARPSHOP_UNROLL
        for (int line = 0; line < side; ++line) from_waves<1>(square + line * side, eight);
        WARPSHOP_UNROLL
        for (int line = 0; line < side; ++line) from_waves<side>(square + line, eight);
        WARPSHOP_UNROLL
        for (int line = 0; line < side; ++line) {
            WARPSHOP_UNROLL
            for (int n = 0; n < side; ++n) square[line * side + n] *= window(line) / 2 * window(n);
            add_eight(clean.at(plane, shift_x, top + line), column, square + line * side);
        }
    }
};

struct Join {
    ImageView input;
    ImageView output;
    Planes clean;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const bool is_gray = input.info.is_gray();
        const Real gray = read_at(clean.at(0, side, y + side), x) * over_root_3;
        const Real warm = is_gray ? 0 : read_at(clean.at(1, side, y + side), x) * over_root_2;
        const Real purple = is_gray ? 0 : read_at(clean.at(2, side, y + side), x) * over_root_6;
        const Real alpha = input.info.has_alpha ? read_levels(input, x, y).c[3] : 0;
        write_levels(output, x, y, {{gray + warm + purple, gray - 2 * purple, gray - warm + purple, alpha}});
    }
};

/// The noisy planes, and clean ones that are empty.
template <class Runner>
std::pair<Planes, Planes> split(Runner& runner, const ImageView& input) {
    const int width = (divide_up(input.info.width, side) + 2) * side;
    const int height = (divide_up(input.info.height, side) + 2) * side;
    const size_t count = size_t{input.info.is_gray() ? 1U : 3U} * width * height;
    const Planes noisy{runner.template scratch<float>(0, count), width, height};
    const Planes clean{runner.template scratch<float>(1, count), width, height};
    runner.each_lane("split", width, height, 60, Split{input, noisy, clean});
    return {noisy, clean};
}

/// From the whole picture, or from just the two by two pixels at each place of its lattice.
template <class Runner>
void measure_noise(Runner& runner, const ImageInfo& info, const Planes& noisy, float* measured) {
    const Lattice lattice = lattice_of(info);
    auto* const lists = runner.template scratch<float>(2, (darkest + 1) * lattice.size());
    runner.each("measure", lattice.size(), darkest + 1, 100, Measure{info, noisy, lattice, lists});
    runner.each("rank", lattice.size(), darkest + 1, 4.0 * lattice.size(), Rank{lattice.size(), lists, measured});
}

template <class Runner>
void run_survey(Runner&& runner, const Job& job) {
    measure_noise(runner, job.input.info, split(runner, job.input).first, job.output.row<float>(0));
}

template <class Runner>
void shrink(Runner& runner, const Job& job, const std::pair<Planes, Planes>& planes, const float* measured,
            float strength) {
    const ImageInfo& info = job.input.info;
    const int columns = divide_up(info.width, side) + 1;
    const int rows = divide_up(info.height, side) + 1;
    for (int shift_y = 0; shift_y < side; shift_y += 2) {
        for (int shift_x = shift_y % 4; shift_x < side; shift_x += 4) {
            runner.each_lane("shrink", columns, (info.is_gray() ? 1 : 3) * rows, 3000,
                             Shrink{planes.first, planes.second, measured, strength, rows, shift_x, shift_y});
        }
    }
    runner.each_lane("join", info.width, info.height, 40, Join{job.input, job.output, planes.second});
}

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const auto planes = split(runner, job.input);
    auto* const measured =
        job.others.empty() ? runner.template scratch<float>(3, statistics) : job.others[0].row<float>(0);
    if (job.others.empty()) measure_noise(runner, job.input.info, planes.first, measured);
    shrink(runner, job, planes, measured, static_cast<float>(job.step.number("strength")));
}

template <class Runner>
void run_for_known_noise(Runner&& runner, const Job& job) {
    const auto median = [&job](const char* id) { return static_cast<float>(0.6745 * job.step.number(id)); };
    const std::vector<float> known{median("brightness"), median("color"), median("color"), 0, 0};
    shrink(runner, job, split(runner, job.input), runner.upload(3, known), 0.3F);
}

void known_noise_on_gpu(const Job& job);
void run_tuned(const Job& job);
void survey_on_gpu(const Job& job);

}  // namespace warpshop::filters::denoise
