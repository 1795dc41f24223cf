// The wide blur of recursive.h. A band of rows is swept down its columns, in strips, and then along its rows. A vector
// holds neighbouring samples of one row in the first pass, and one pixel from each of several rows in the second.

#include <algorithm>

#include "gpu/cpu/parallel.h"
#include "gpu/cpu/scratch.h"
#include "gpu/filters/gaussian/cpu.h"
#include "gpu/filters/gaussian/recursive.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/gaussian/cpu_sweeps.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::gaussian::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

namespace {

/// These two keep a strip's converted rows and its resonators in the first-level cache. A strip is 17 cache lines
/// wide, because rows that lie a power of two apart compete for the same places there.
constexpr int strip_samples = 272;
constexpr int rows_at_once = 16;

template <int Count>
struct Resonators {
    FloatVector heights[Count];
    FloatVector speeds[Count];

    HWY_INLINE void rest() {
        for (int k = 0; k < Count; ++k) heights[k] = speeds[k] = splat(0);
    }

    HWY_INLINE FloatVector push(FloatVector levels, const Terms<Count>& terms, FloatVector sum) {
#pragma GCC unroll 4
        for (int k = 0; k < Count; ++k) {
            speeds[k] += hn::NegMulAdd(splat(terms.at[k].stiffness), heights[k], levels);
            heights[k] += speeds[k];
            sum = hn::MulAdd(splat(terms.at[k].of_height), heights[k],
                             hn::MulAdd(splat(terms.at[k].of_speed), speeds[k], sum));
        }
        return sum;
    }
};

/// One of a segment's two sweeps. Its step `i` takes in the sample at `sample(i)`. From step `silent` on it gives a
/// part of the result at `result(i)`.
struct Sweep {
    Sweep(const Segments& segments, int index, int step_direction)
        : direction(step_direction), radius(segments.radius) {
        const int start = segments.start(index);
        const int end = start + segments.length;
        const int first = std::max(start, 0);
        const int last = std::min(end, segments.size) - 1;
        origin = direction > 0 ? start - segments.lead() : end - 1 + segments.lead();
        silent = direction > 0 ? first - origin : origin - last;
        steps = silent + last - first + 1;
    }

    int result(int step) const { return origin + direction * step; }
    int sample(int step) const { return result(step) + direction * radius; }

    int direction;
    int radius;
    int origin;
    int silent;
    int steps;
};

/// The columns' blur for the rows from `top` on, strip after strip.
struct Band {
    float* strip(int index, int y) const { return data + (static_cast<size_t>(index) * rows + y - top) * strip_width; }

    float* data;
    int top;
    int rows;
    /// In samples.
    int strip_width;
};

template <int Count>
void sweep_strip(const ImageView& input, const Sweep sweep, const Terms<Count> terms, const Band band, int strip) {
    const int pixels = band.strip_width / input.info.channels();
    const int x = strip * pixels;
    const ptrdiff_t pixel_bytes = input.info.pixel_bytes();
    const auto row_of = [&](int step) { return clamp_index(sweep.sample(step), input.info.height); };
    Resonators<Count> kept[strip_samples / lanes];
    for (Resonators<Count>& resonators : kept) resonators.rest();
    alignas(64) float levels[rows_at_once][strip_samples + 16];

    for (int first = 0; first < sweep.steps; first += rows_at_once) {
        const int count = std::min(rows_at_once, sweep.steps - first);
        for (int row = 0; row < count; ++row) {
            cpu::read_row(input, {x, row_of(first + row), pixels}, levels[row], {cpu::Alpha::premultiplied});
            cpu::prefetch(input.row(row_of(first + row + rows_at_once)) + x * pixel_bytes, pixels * pixel_bytes);
        }
        const int silent = std::clamp(sweep.silent - first, 0, count);
        for (int i = 0; i < band.strip_width; i += lanes) {
            Resonators<Count> resonators = kept[i / lanes];
            for (int row = 0; row < silent; ++row) resonators.push(load(levels[row] + i), terms, splat(0));
            for (int row = silent; row < count; ++row) {
                float* const sum = band.strip(strip, sweep.result(first + row)) + i;
                store(resonators.push(load(levels[row] + i), terms, sweep.direction > 0 ? splat(0) : load(sum)), sum);
            }
            kept[i / lanes] = resonators;
        }
    }
}

/// `line` and `sums` have a vector for each column.
template <int Count>
void sweep_line(const float* line, int width, const Sweep sweep, const Terms<Count> terms, float* sums) {
    const auto levels = [&](int step) {
        return line + static_cast<size_t>(clamp_index(sweep.sample(step), width)) * lanes;
    };
    Resonators<Count> resonators;
    resonators.rest();
    for (int step = 0; step < sweep.silent; ++step) resonators.push(load(levels(step)), terms, splat(0));
    for (int step = sweep.silent; step < sweep.steps; ++step) {
        float* const sum = sums + static_cast<size_t>(sweep.result(step)) * lanes;
        store(resonators.push(load(levels(step)), terms, sweep.direction > 0 ? splat(0) : load(sum)), sum);
    }
}

/// Turns a square of gray levels, so that its rows become its columns. Each round deals the levels into even and odd
/// ones, which moves one bit of the column's number into the row's.
template <class From, class To>
HWY_INLINE void transpose_square(const From& row_from, const To& row_to) {
    FloatVector rows[lanes];
#pragma GCC unroll 16
    for (int row = 0; row < lanes; ++row) rows[row] = load(row_from(row));
#pragma GCC unroll 4
    for (int bit = 1; bit < lanes; bit *= 2) {
        FloatVector dealt[lanes];
#pragma GCC unroll 8
        for (int pair = 0; pair < lanes / 2; ++pair) {
            dealt[pair] = hn::ConcatEven(Floats(), rows[2 * pair + 1], rows[2 * pair]);
            dealt[lanes / 2 + pair] = hn::ConcatOdd(Floats(), rows[2 * pair + 1], rows[2 * pair]);
        }
#pragma GCC unroll 16
        for (int row = 0; row < lanes; ++row) rows[row] = dealt[row];
    }
#pragma GCC unroll 16
    for (int row = 0; row < lanes; ++row) store(rows[row], row_to(row));
}

constexpr int rgba = 4;

HWY_INLINE void copy_rgba(const float* from, size_t from_step, float* to, size_t to_step, int count) {
    for (int i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, sizeof(float) * rgba);
}

/// Puts the band's rows from `y` on into `line`. Those from `end` on repeat the last.
void gather_line(const ImageInfo& info, const Band band, int y, int end, float* line) {
    const int pixels = band.strip_width / info.channels();
    for (int x = 0; x < info.width; x += pixels) {
        const int count = std::min(pixels, info.width - x);
        const float* rows[lanes];
        for (int row = 0; row < lanes; ++row) rows[row] = band.strip(x / pixels, std::min(y + row, end - 1));
        float* const columns = line + static_cast<size_t>(x) * lanes;
        if (info.is_gray()) {
            for (int i = 0; i < count; i += lanes) {
                transpose_square([&](int row) { return rows[row] + i; },
                                 [&](int column) { return columns + (i + column) * lanes; });
            }
        } else {
            for (int row = 0; row < lanes / rgba; ++row) copy_rgba(rows[row], rgba, columns + row * rgba, lanes, count);
        }
    }
}

/// Hands over the rows of `sums`, from `y` up to `end`.
void scatter_line(const ImageInfo& info, const float* sums, int y, int end, const Take& take) {
    constexpr int pixels = 256;
    const int row_count = std::min(lanes / info.channels(), end - y);
    const size_t pitch = cpu::scratch_pitch<float>(static_cast<size_t>(pixels) * info.channels());
    alignas(64) float levels[lanes * cpu::scratch_pitch<float>(pixels)];
    const auto row_at = [&](int row) { return levels + row * pitch; };
    for (int x = 0; x < info.width; x += pixels) {
        const int count = std::min(pixels, info.width - x);
        const float* const columns = sums + static_cast<size_t>(x) * lanes;
        if (info.is_gray()) {
            for (int i = 0; i < count; i += lanes) {
                transpose_square([&](int column) { return columns + (i + column) * lanes; },
                                 [&](int row) { return row_at(row) + i; });
            }
        } else {
            for (int row = 0; row < row_count; ++row) copy_rgba(columns + row * rgba, lanes, row_at(row), rgba, count);
        }
        for (int row = 0; row < row_count; ++row) take({x, y + row, count}, row_at(row));
    }
}

template <int Count>
void sweep_rows(const Job& job, const Band& band, int first, int end, const Terms<Count>& terms, const Take& take) {
    const ImageInfo& info = job.input.info;
    const Segments segments(radius_of(job.step.number("sigma")), info.width, job.left);
    const size_t whole_squares = static_cast<size_t>(round_up(info.width, lanes)) * lanes;
    const cpu::Scratch<float> line(whole_squares);
    const cpu::Scratch<float> sums(whole_squares);
    for (int y = first; y < end; y += lanes / info.channels()) {
        cpu::check_stop(job);
        gather_line(info, band, y, end, line.data());
        for (int index = 0; index < segments.count(); ++index) {
            for (const int direction : {1, -1})
                sweep_line(line.data(), info.width, {segments, index, direction}, terms, sums.data());
        }
        scatter_line(info, sums.data(), y, end, take);
    }
}

template <int Count>
void sweep_bands(const Job& job, const Take& take) {
    const ImageInfo& info = job.input.info;
    const double sigma = job.step.number("sigma");
    const Terms<Count> terms = terms_of<Count>(sigma);
    const Segments segments(radius_of(sigma), info.height, job.top);
    const int samples = info.width * info.channels();
    const int strip_width = std::min(strip_samples, round_up(samples, lanes));
    const int strips = divide_up(samples, strip_width);
    // Enough work between two waits for all threads, yet little enough to stay in the cache.
    constexpr int band_samples = 1 << 22;
    const int together = std::max(band_samples / samples / segments.length, 1);
    const int most_rows = std::min(together * segments.length, info.height);
    const cpu::Scratch<float> memory(static_cast<size_t>(strips) * strip_width * most_rows);

    for (int first = 0; first < segments.count(); first += together) {
        const int count = std::min(together, segments.count() - first);
        const int top = std::max(segments.start(first), 0);
        const Band band{memory.data(), top, std::min(segments.start(first + count), info.height) - top, strip_width};
        cpu::for_each_band(job, strips * count, 1, [&](int task, int /*end*/) {
            for (const int direction : {1, -1}) {
                sweep_strip(job.input, {segments, first + task / strips, direction}, terms, band, task % strips);
            }
        });
        const int task_rows = round_up(divide_up(band.rows, 32), lanes / info.channels());
        cpu::for_each_band(job, band.rows, task_rows,
                           [&](int begin, int end) { sweep_rows(job, band, top + begin, top + end, terms, take); });
    }
}

}  // namespace

void sweep_picture(const Job& job, const Take& take) {
    visit_depth(job.input.info.depth(), [&]<class T>(T) { sweep_bands<term_count<T>>(job, take); });
}

}  // namespace warpshop::filters::gaussian::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::gaussian {

HWY_EXPORT(sweep_picture);

void blur_with_sweeps(const Job& job, const Take& take) { HWY_DYNAMIC_DISPATCH(sweep_picture)(job, take); }

}  // namespace warpshop::filters::gaussian
#endif
