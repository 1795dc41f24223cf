#include <algorithm>

#include "gpu/cpu/parallel.h"
#include "gpu/cpu/rows.h"
#include "gpu/cpu/scratch.h"
#include "gpu/filters/common/picking.h"
#include "gpu/filters/resize/weights.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/resize/cpu.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::resize::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

namespace {

/// Output rows are made in groups with this many samples in a column: 4 rows of RGBA or 16 of gray. Stored column by
/// column, a group is mixed sideways in whole vectors.
constexpr int column_samples = 16;

/// Adds up to a few input rows into `rows_at_once` rows of sums; `weights` has that many for each input row.
template <class T, bool HasAlpha>
void mix_down(const ImageView& input, cpu::Piece top, int depth, const float* weights, bool adds, float* sums,
              size_t pitch) {
    const int channels = input.info.channels();
    const std::byte* start = input.row(top.y) + static_cast<size_t>(top.x) * channels * sizeof(T);
    const size_t input_pitch = input.pitch;
    for (int i = 0; i < top.count * channels; i += lanes) {
        FloatVector mixed[rows_at_once] = {splat(0), splat(0), splat(0), splat(0)};
        for (int k = 0; k < depth; ++k) {
            FloatVector samples = load(reinterpret_cast<const T*>(start + k * input_pitch) + i);
            if constexpr (HasAlpha) samples = premultiplied(samples, full_scale<T>);
            for (int row = 0; row < rows_at_once; ++row) {
                const float weight = weights[k * rows_at_once + row];
                // An unused tap lies outside the filter, but zero times a NaN there would still be NaN.
                if (!std::is_same_v<T, float> || weight != 0)
                    mixed[row] = hn::MulAdd(samples, splat(weight), mixed[row]);
            }
        }
        for (int row = 0; row < rows_at_once; ++row) {
            float* to = sums + row * pitch + i;
            store(adds ? mixed[row] + load(to) : mixed[row], to);
        }
    }
}

/// The weights of `rows_at_once` output rows, over all the input rows that any of them needs.
struct RowWeights {
    RowWeights(const AxisWeights& axis, int y) {
        const int last = std::min(y + rows_at_once, static_cast<int>(axis.first.size())) - 1;
        first = axis.first[std::min(y, last)];
        depth = axis.first[last] + axis.taps - first;
        weights.resize(static_cast<size_t>(depth) * rows_at_once);
        for (int row = y; row <= last; ++row) {
            for (size_t tap = 0; tap < static_cast<size_t>(axis.taps); ++tap) {
                weights[(axis.first[row] - first + tap) * rows_at_once + row - y] =
                    axis.weights[row * static_cast<size_t>(axis.taps) + tap];
            }
        }
    }

    int first;
    int depth;
    std::vector<float> weights;
};

void mix_rows(const Job& job, const RowWeights& rows, int x, int count, float* sums, size_t pitch) {
    // More rows side by side would defeat the cache.
    constexpr int most_rows = 24;
    for (int done = 0; done < rows.depth; done += most_rows) {
        cpu::check_stop(job);
        visit_kind(job.input.info, [&]<class K>(K) {
            mix_down<typename K::Sample, K::has_alpha>(
                job.input, {x, rows.first + done, count}, std::min(most_rows, rows.depth - done),
                &rows.weights[static_cast<size_t>(done) * rows_at_once], done > 0, sums, pitch);
        });
    }
}

/// Mixes the output columns from `x` on out of input columns that begin at `axis.first[x]`, and stores them as rows.
template <int Channels, bool SkipsUnusedTaps>
void mix_across(const float* columns, const AxisWeights& axis, int x, int count, float* rows, size_t pitch) {
    constexpr int parts = column_samples / lanes;
    // A great shrink is summed in runs, or rounding errors would pile up.
    constexpr int longest_run = 256;
    const int taps = axis.taps;
    const int* first = &axis.first[x];
    const float* weights = &axis.weights[static_cast<size_t>(x) * taps];
    for (int i = 0; i < count; ++i, weights += taps) {
        const float* from = columns + static_cast<size_t>(first[i] - first[0]) * column_samples;
        FloatVector total[parts];
        for (FloatVector& part : total) part = splat(0);
        for (int start = 0; start < taps; start += longest_run) {
            FloatVector run[parts];
            for (FloatVector& part : run) part = splat(0);
            for (int tap = start; tap < std::min(start + longest_run, taps); ++tap, from += column_samples) {
                if (SkipsUnusedTaps && weights[tap] == 0) continue;
                for (int part = 0; part < parts; ++part)
                    run[part] = hn::MulAdd(splat(weights[tap]), load(from + part * lanes), run[part]);
            }
            for (int part = 0; part < parts; ++part) total[part] += run[part];
        }
        alignas(64) float column[column_samples];
        for (int part = 0; part < parts; ++part) store(total[part], column + part * lanes);
        for (int row = 0; row < column_samples / Channels; ++row)
            std::memcpy(rows + row * pitch + i * Channels, column + row * Channels, Channels * sizeof(float));
    }
}

template <int Channels>
void resize_rows(const Job& job, const AxisWeights& across, const AxisWeights& down, int first, int end) {
    constexpr int group = column_samples / Channels;
    const int width = job.output.info.width;
    // About 192 input columns, so that a strip stays in the nearest cache, but enough to be worth its margins.
    const auto strip = static_cast<int>(std::clamp<int64_t>(int64_t{192} * width / job.input.info.width, 64, 192));
    const auto span_of = [&](int x) {
        return across.first[std::min(x + strip, width) - 1] + across.taps - across.first[x];
    };
    int widest = strip;
    for (int x = 0; x < width; x += strip) widest = std::max(widest, span_of(x));
    const size_t pitch = cpu::scratch_pitch<float>(static_cast<size_t>(widest) * Channels);
    const cpu::Scratch<float> row_memory(group * pitch);
    const cpu::Scratch<float> column_memory(static_cast<size_t>(widest) * column_samples);
    const auto mix_columns =
        job.input.info.depth() == Depth::f32 ? mix_across<Channels, true> : mix_across<Channels, false>;
    float* rows = row_memory.data();
    float* columns = column_memory.data();

    for (int y = first; y < end; y += group) {
        const int height = std::min(group, end - y);
        std::vector<RowWeights> weights;
        for (int row = 0; row < height; row += rows_at_once) weights.emplace_back(down, y + row);
        for (int x = 0; x < width; x += strip) {
            const int span = span_of(x);
            const int count = std::min(strip, width - x);
            for (size_t part = 0; part < weights.size(); ++part)
                mix_rows(job, weights[part], across.first[x], span, rows + part * rows_at_once * pitch, pitch);
            for (size_t i = 0; i < static_cast<size_t>(span); ++i) {
                for (int row = 0; row < group; ++row)
                    std::memcpy(columns + i * column_samples + row * Channels, rows + row * pitch + i * Channels,
                                Channels * sizeof(float));
            }
            mix_columns(columns, across, x, count, rows, pitch);
            for (int row = 0; row < height; ++row)
                cpu::write_row(rows + row * pitch, job.output, {x, y + row, count}, cpu::Alpha::premultiplied);
        }
    }
}

/// The weight of an output's second tap, with 15 bits of fraction.
int16_t second_weight(const AxisWeights& axis, size_t index) {
    return static_cast<int16_t>(std::min(axis.weights[2 * index + 1] * 32768 + 0.5F, 32767.F));
}

HWY_INLINE ShortVector between(ShortVector from, ShortVector to, ShortVector weight) {
    return from + hn::MulFixedPoint15(to - from, weight);
}

/// With two taps each way, as when `bilinear` enlarges, an opaque 8-bit picture is mixed in 16-bit fixed point: each
/// input row is stretched once, and an output row is a mix of two such rows.
template <class P>
void stretch_rows(const Job& job, const AxisWeights& across, const AxisWeights& down, int first, int end) {
    const int width = job.output.info.width;
    const int samples = width * P::channels;
    const size_t pitch = cpu::scratch_pitch<int16_t>(samples);
    const cpu::Scratch<int16_t> memory(3 * pitch);
    const auto stretched = [&](int input_row) { return memory.data() + input_row % 2 * pitch; };
    int16_t* weights = memory.data() + 2 * pitch;
    for (int x = 0; x < width; ++x) std::fill_n(weights + x * P::channels, P::channels, second_weight(across, x));

    const auto stretch = [&](const P* from, int16_t* to) {
        constexpr int piece = 256;
        alignas(64) P left[piece] = {};
        alignas(64) P right[piece] = {};
        for (int x = 0; x < width; x += piece) {
            const int count = std::min(piece, width - x);
            const int* columns = &across.first[x];
            for (int i = 0; i < count; ++i) {
                const P* pair = from + columns[i];
                left[i] = pair[0];
                right[i] = pair[1];
            }
            for (int i = 0; i < count * P::channels; i += short_lanes) {
                const int at = x * P::channels + i;
                hn::Store(
                    between(load_fixed(reinterpret_cast<const uint8_t*>(left) + i),
                            load_fixed(reinterpret_cast<const uint8_t*>(right) + i), hn::Load(Shorts(), weights + at)),
                    Shorts(), to + at);
            }
        }
    };
    int unread = 0;
    for (int y = first; y < end; ++y) {
        const int top = down.first[y];
        for (unread = std::max(unread, top); unread <= top + 1; ++unread)
            stretch(job.input.row<P>(unread), stretched(unread));
        const ShortVector weight = hn::Set(Shorts(), second_weight(down, y));
        const int16_t* above = stretched(top);
        const int16_t* below = stretched(top + 1);
        auto* to = job.output.row<uint8_t>(y);
        for (int i = 0; i < samples; i += short_lanes) {
            store_within(fixed_to_bytes(between(hn::Load(Shorts(), above + i), hn::Load(Shorts(), below + i), weight)),
                         to + i, samples - i);
        }
    }
}

}  // namespace

void resize_band(const Job& job, const AxisWeights& across, const AxisWeights& down, int first, int end) {
    const ImageInfo& info = job.input.info;
    if (job.step.choice<Kernel>("filter") == Kernel::bilinear && across.taps == 2 && down.taps == 2 &&
        info.depth() == Depth::u8 && !info.has_alpha) {
        return info.is_gray() ? stretch_rows<Pixel<uint8_t, 1>>(job, across, down, first, end)
                              : stretch_rows<Pixel<uint8_t, 4>>(job, across, down, first, end);
    }
    job.input.info.is_gray() ? resize_rows<1>(job, across, down, first, end)
                             : resize_rows<4>(job, across, down, first, end);
}

}  // namespace warpshop::filters::resize::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::resize {

HWY_EXPORT(resize_band);

void run_cpu(const Job& job) {
    const ImageInfo from = job.whole_input();
    const ImageInfo to = output_info(job.step, from);
    const auto kernel = job.step.choice<Kernel>("filter");
    if (from == to) return cpu::copy_input(job);
    if (kernel == Kernel::nearest)
        return run_on_cpu(job, Picking{nearest_indices(from.width, to.width), nearest_indices(from.height, to.height)});
    const AxisWeights across = axis_weights({kernel, from.width, to.width}, columns_of(job));
    const AxisWeights down = axis_weights({kernel, from.height, to.height}, rows_of(job));
    cpu::for_each_band(job, job.output.info.height, 32, [&](int first, int end) {
        HWY_DYNAMIC_DISPATCH(resize_band)(job, across, down, first, end);
    });
}

}  // namespace warpshop::filters::resize
#endif
