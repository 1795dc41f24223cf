#include <algorithm>

#include "gpu/cpu/parallel.h"
#include "gpu/cpu/rows.h"
#include "gpu/cpu/scratch.h"
#include "gpu/filters/box/box.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/box/cpu.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::box::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

namespace {

/// 8-bit samples without alpha: the largest square's sum fits 32 bits.
struct NarrowSums {
    using Sample = uint8_t;
    using Sum = int32_t;
    using Tag = Ints;

    static HWY_INLINE IntVector term(const Sample* samples) { return load_ints(samples); }

    /// A mean lies at least 1 / (2 · area) from a half, and a float quotient is within 2^-15 of it.
    static constexpr int largest_float_area = 1 << 14;

    static HWY_INLINE IntVector rounded_quotient(IntVector sums, int area) {
        const FloatVector quotient = hn::ConvertTo(Floats(), sums) * splat(1.F / area);
        if (area <= largest_float_area) return hn::NearestInt(quotient);
        // The quotient is close, and the remainder makes it exact.
        const IntVector estimate = hn::ConvertTo(Tag(), quotient);
        const auto rounds_up = hn::Gt(sums - estimate * hn::Set(Tag(), area), hn::Set(Tag(), area / 2));
        return estimate - hn::VecFromMask(Tag(), rounds_up);
    }

    static HWY_INLINE auto mean(IntVector sums, int area) {
        return hn::DemoteTo(hn::Rebind<Sample, Tag>(), rounded_quotient(sums, area));
    }
};

/// The other integers. Doubles hold the sums of integers exactly, and their quotients round to the right side of a
/// half.
template <class T>
struct WideSums {
    using Sample = T;
    using Sum = double;
    using Tag = hn::ScalableTag<double>;
    using Vector = hn::Vec<Tag>;

    static HWY_INLINE Vector term(const T* samples) {
        const auto stored = hn::LoadU(hn::Rebind<T, Tag>(), samples);
        if constexpr (std::is_same_v<T, float>) {
            return hn::PromoteTo(Tag(), stored);
        } else {
            return hn::PromoteTo(Tag(), hn::PromoteTo(hn::Rebind<int32_t, Tag>(), stored));
        }
    }

    static HWY_INLINE auto rounded(Vector levels) {
        return hn::DemoteTo(hn::Rebind<T, Tag>(),
                            hn::DemoteTo(hn::Rebind<int32_t, Tag>(), levels + hn::Set(Tag(), 0.5)));
    }

    static HWY_INLINE auto mean(Vector sums, int area) { return rounded(sums * hn::Set(Tag(), 1.0 / area)); }
};

/// The rows of the picture as terms to be summed, and the sums as rows of means.
template <class Sums>
struct Unweighted {
    using Sample = typename Sums::Sample;
    using Sum = typename Sums::Sum;
    static constexpr typename Sums::Tag tag{};
    static constexpr int step = static_cast<int>(hn::MaxLanes(tag));

    static void add(const Sample* row, int times, size_t count, Sum* columns) {
        for (size_t i = 0; i < count; i += step) {
            hn::StoreU(hn::LoadU(tag, columns + i) + Sums::term(row + i) * hn::Set(tag, times), tag, columns + i);
        }
    }

    static void slide(const Sample* entering, const Sample* leaving, size_t count, Sum* columns) {
        for (size_t i = 0; i < count; i += step) {
            hn::StoreU(hn::LoadU(tag, columns + i) + (Sums::term(entering + i) - Sums::term(leaving + i)), tag,
                       columns + i);
        }
    }

    static void store_means(Sum* sums, int count, int area, Sample* row) {
        for (int i = 0; i < count; i += step)
            store_within(Sums::mean(hn::LoadU(tag, sums + i), area), row + i, count - i);
    }
};

/// The same with colour times alpha as the term.
template <class T>
struct AlphaWeighted {
    using Sample = T;
    using Sum = double;
    using Sums = WideSums<T>;
    static constexpr typename Sums::Tag tag{};
    static constexpr int step = static_cast<int>(hn::MaxLanes(tag));
    /// Counting 16-bit colour from the middle of its range keeps the largest sum within a double's 53 bits.
    static constexpr float middle = std::is_same_v<T, uint16_t> ? 32768 : 0;

    /// Two factors whose product is the term, as floats, which hold them exactly.
    struct Factors {
        alignas(64) float colors[lanes];
        alignas(64) float weights[lanes];

        HWY_INLINE explicit Factors(const T* samples) {
            const FloatVector pixels = load(samples);
            store(hn::IfThenElse(alpha_lanes(), splat(1), pixels - splat(middle)), colors);
            store(hn::Broadcast<3>(pixels), weights);
        }
        HWY_INLINE auto term(int lane) const {
            return WideSums<float>::term(colors + lane) * WideSums<float>::term(weights + lane);
        }
    };

    static void add(const T* row, int times, size_t count, double* columns) {
        for (size_t i = 0; i < count; i += lanes) {
            const Factors factors(row + i);
            for (int lane = 0; lane < lanes; lane += step) {
                double* sums = columns + i + lane;
                hn::StoreU(hn::LoadU(tag, sums) + factors.term(lane) * hn::Set(tag, times), tag, sums);
            }
        }
    }

    static void slide(const T* entering, const T* leaving, size_t count, double* columns) {
        for (size_t i = 0; i < count; i += lanes) {
            const Factors added(entering + i);
            const Factors removed(leaving + i);
            for (int lane = 0; lane < lanes; lane += step) {
                double* sums = columns + i + lane;
                hn::StoreU(hn::LoadU(tag, sums) + (added.term(lane) - removed.term(lane)), tag, sums);
            }
        }
    }

    static void store_means(double* sums, int count, int area, T* row) {
        constexpr hn::CappedTag<double, 4> pixel;
        alignas(32) constexpr double is_alpha[4] = {0, 0, 0, 1};
        for (int i = 0; i < count; i += 4) {
            const auto weight = hn::Set(pixel, sums[i + 3]);
            for (size_t lane = 0; lane < 4; lane += hn::MaxLanes(pixel)) {
                const auto in_alpha = hn::Gt(hn::Load(pixel, is_alpha + lane), hn::Zero(pixel));
                const auto quotient =
                    hn::LoadU(pixel, sums + i + lane) / hn::IfThenElse(in_alpha, hn::Set(pixel, area), weight);
                const auto level = quotient + hn::IfThenZeroElse(in_alpha, hn::Set(pixel, middle));
                hn::StoreU(hn::IfThenElseZero(hn::Gt(weight, hn::Zero(pixel)), level), pixel, sums + i + lane);
            }
        }
        for (int i = 0; i < count; i += step) store_within(Sums::rounded(hn::LoadU(tag, sums + i)), row + i, count - i);
    }
};

/// Moves a window along `count` pixels of column sums. It comes and goes as the sum for the pixel before the next.
template <int Channels, class Sum>
void slide_along(const Sum* entering, const Sum* leaving, int count, Sum* window, Sum* sums) {
    constexpr hn::CappedTag<Sum, Channels> tag;
    for (size_t lane = 0; lane < Channels; lane += hn::MaxLanes(tag)) {
        auto sum = hn::LoadU(tag, window + lane);
#pragma GCC unroll 4
        for (size_t i = lane; i < static_cast<size_t>(count) * Channels; i += Channels) {
            sum += hn::LoadU(tag, entering + i) - hn::LoadU(tag, leaving + i);
            hn::StoreU(sum, tag, sums + i);
        }
        hn::StoreU(sum, tag, window + lane);
    }
}

template <class Rows, int Channels>
void blur_band(const Job& job, int first, int end) {
    using T = typename Rows::Sample;
    using Sum = typename Rows::Sum;
    const int radius = job.step.integer("radius");
    const auto border = job.step.choice<Border>("border");
    const int width = job.input.info.width;
    const int height = job.input.info.height;
    const int side = 2 * radius + 1;
    const size_t samples = static_cast<size_t>(width) * Channels;

    const size_t margin = cpu::scratch_pitch<Sum>((radius + 1) * Channels) + lanes;
    const cpu::Scratch<Sum> scratch(samples + 2 * margin);
    std::fill_n(scratch.data(), samples + 2 * margin, 0);
    Sum* columns = scratch.data() + margin;

    // A border repeats rows, and each is read only once however large the radius.
    std::vector<int> rows(side);
    for (int k = 0; k < side; ++k) rows[k] = border_index(first - radius + k, height, border);
    std::sort(rows.begin(), rows.end());
    for (auto row = rows.begin(); row != rows.end();) {
        cpu::check_stop(job);
        const auto next = std::upper_bound(row, rows.end(), *row);
        Rows::add(job.input.row<T>(*row), static_cast<int>(next - row), samples, columns);
        row = next;
    }

    for (int y = first; y < end; ++y) {
        cpu::check_stop(job);
        if (y > first) {
            Rows::slide(job.input.row<T>(border_index(y + radius, height, border)),
                        job.input.row<T>(border_index(y - radius - 1, height, border)), samples, columns);
        }
        for (int k = 0; k <= radius; ++k) {
            for (const int x : {-1 - k, width + k}) {
                std::memcpy(columns + ptrdiff_t{x} * Channels,
                            columns + ptrdiff_t{border_index(x, width, border)} * Channels, Channels * sizeof(Sum));
            }
        }
        Sum window[Channels] = {};
        for (int x = -radius - 1; x < radius; ++x) {
            for (int channel = 0; channel < Channels; ++channel) window[channel] += columns[x * Channels + channel];
        }
        constexpr int piece = 128;
        constexpr ptrdiff_t pixel_bytes = Channels * sizeof(T);
        const std::byte* next_row = job.input.row(border_index(y + 1 + radius, height, border));
        alignas(64) Sum sums[piece * Channels] = {};
        for (int x = 0; x < width; x += piece) {
            const int count = std::min(piece, width - x);
            cpu::prefetch(next_row + x * pixel_bytes, count * pixel_bytes);
            const Sum* entering = columns + (ptrdiff_t{x} + radius) * Channels;
            slide_along<Channels>(entering, entering - side * Channels, count, window, sums);
            Rows::store_means(sums, count * Channels, side * side, job.output.row<T>(y) + ptrdiff_t{x} * Channels);
        }
    }
}

}  // namespace

void blur_rows(const Job& job, int first, int end) {
    visit_kind(job.input.info, [&]<class K>(K) {
        using T = typename K::Sample;
        using Sums = std::conditional_t<std::is_same_v<T, uint8_t>, NarrowSums, WideSums<T>>;
        using Rows = std::conditional_t<K::has_alpha, AlphaWeighted<T>, Unweighted<Sums>>;
        if constexpr (std::is_integral_v<T>) blur_band<Rows, K::channels>(job, first, end);
    });
}

}  // namespace warpshop::filters::box::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::box {

HWY_EXPORT(blur_rows);

void run_cpu(const Job& job) {
    const int radius = job.step.integer("radius");
    if (radius == 0) return cpu::copy_input(job);
    const int iterations = job.step.integer("iterations");
    const Image spare = iterations > 1 ? Image(job.output.info) : Image();
    Job pass = job;
    for (int left = iterations; left > 0; --left) {
        pass.output = left % 2 == 1 ? job.output : spare.view();
        if (job.input.info.depth() == Depth::f32) {
            blur_floats_on_cpu(pass);
        } else {
            cpu::for_each_row_band(pass, 16 * radius, [&](int first, int end) {
                HWY_DYNAMIC_DISPATCH(blur_rows)(pass, first, end);
            });
        }
        pass.input = pass.output;
    }
}

}  // namespace warpshop::filters::box
#endif
