// The median of radius 1; wider ones go to patches.cu.
//
// Why it is fast: a thread walks down a column, and sorts each row of three once for the three windows that contain it.
// The median of a window is then the middle one of: the greatest of its rows' least values, the middle of their middle
// ones, and the least of their greatest. That is minima and maxima alone, for two channels an instruction.
//
//     l t r      thread t loads one word, and the pixels beside it, in 10 rows,
//     : : :      and writes the 8 inner rows
//     l t r

#include "gpu/filters/common/tiling.cuh"
#include "gpu/filters/median/median.h"
#include "gpu/filters/median/ordering.cuh"

namespace warpshop::filters::median {
namespace {

/// A thread's word of each row: a pixel, a part of a large one, or several small ones.
template <class P>
struct Word {
    static constexpr int pixel_bits = 8 * sizeof(P);
    static constexpr int pixels = std::max(1, 32 / pixel_bits);
    static constexpr int words_a_pixel = std::max(1, pixel_bits / 32);

    int position;

    __device__ int x() const { return position / words_a_pixel * pixels; }

    /// The word at `y`, between the words that hold each sample's left and right neighbour.
    __device__ void load(const ImageView& image, int y, uint32_t (&words)[3]) const {
        const uint32_t* row = image.row<uint32_t>(clamp_index(y, image.info.height));
        const int last = image.info.width - 1;
        words[1] = row[position];
        if constexpr (pixels == 1) {
            words[0] = row[position - (x() > 0 ? words_a_pixel : 0)];
            words[2] = row[position + (x() < last ? words_a_pixel : 0)];
        } else {
            const auto* samples = reinterpret_cast<const typename P::Sample*>(row);
            words[0] = words[1] << pixel_bits | samples[max(x() - 1, 0)];
            const uint32_t right = __funnelshift_r(words[1], samples[min(x() + pixels, last)], pixel_bits);
            // The last pixel of a row is its own neighbour, wherever in the word it lies.
            const uint32_t at_edge = last - x() < pixels ? ~0U << (last - x()) * pixel_bits : 0;
            words[2] = (right & ~at_edge) | (words[1] & at_edge);
        }
    }
};

template <class T>
constexpr int sample_bits = 8 * sizeof(T);
template <class T>
constexpr uint32_t even_samples = sizeof(T) == 1 ? 0x00FF00FF : 0x0000FFFF;

/// How the samples of a word are ranked: all at once, or the odd ones and then the even ones.
template <class Sample>
struct Ranking {
    static constexpr int samples = 4 / sizeof(Sample);
    static constexpr bool as_halves = samples == 4 && !orders_pairs;
    static constexpr int passes = samples == 1 || (samples == 2 && orders_pairs) ? 1 : 2;
    using Value = std::conditional_t<as_halves, BytePair, std::conditional_t<(samples > passes), Pair, uint32_t>>;

    /// An odd sample of an integer needs no shift: what lies below it only breaks ties.
    __device__ static Value value_of(uint32_t word, int pass) {
        if constexpr (as_halves)
            return {(pass == 0 ? word >> sample_bits<Sample> : word) & even_samples<Sample>};
        else if constexpr (passes == 2)
            return {pass == 0 ? word : word << sample_bits<Sample>};
        else
            return {key_of<Sample>(word)};
    }

    __device__ static uint32_t word_of(const Value (&medians)[passes]) {
        uint32_t words[passes];
        memcpy(words, medians, sizeof words);
        if constexpr (as_halves)
            return words[0] << sample_bits<Sample> | words[1];
        else if constexpr (passes == 2)
            return (words[0] & ~even_samples<Sample>) | (words[1] >> sample_bits<Sample> & even_samples<Sample>);
        else
            return bits_of<Sample>(words[0]);
    }
};

template <class V>
__device__ __forceinline__ V middle(V a, V b, V c) {
    return upper(lower(a, b), lower(upper(a, b), c));
}

template <class V>
__device__ __forceinline__ V median_of_sorted_rows(const V (*rows)[3]) {
    return middle(upper(upper(rows[0][0], rows[1][0]), rows[2][0]), middle(rows[0][1], rows[1][1], rows[2][1]),
                  lower(lower(rows[0][2], rows[1][2]), rows[2][2]));
}

/// Two more are loaded and sorted than are written, so fewer rows would waste more; more would need more registers.
constexpr int column_rows = 8;
constexpr int column_threads = 128;

template <class P>
__global__ void __launch_bounds__(column_threads, 4) columns(cuda::Slice slice, ImageView input, ImageView output) {
    using R = Ranking<typename P::Sample>;
    const auto [position, y] = patch_origin(slice, 1, column_rows);
    const Word<P> word{position};
    if (word.x() >= output.info.width || y >= output.info.height) return;

    typename R::Value rows[R::passes][column_rows + 2][3];
#pragma unroll
    for (int row = 0; row < column_rows + 2; ++row) {
        uint32_t words[3];
        word.load(input, y + row - 1, words);
#pragma unroll
        for (int column = 0; column < 3; ++column) {
#pragma unroll
            for (int pass = 0; pass < R::passes; ++pass) rows[pass][row][column] = R::value_of(words[column], pass);
        }
#pragma unroll
        for (auto& pass : rows)
            order(pass[row][0], pass[row][1]), order(pass[row][1], pass[row][2]), order(pass[row][0], pass[row][1]);
    }
#pragma unroll
    for (int row = 0; row < column_rows; ++row) {
        typename R::Value medians[R::passes];
#pragma unroll
        for (int pass = 0; pass < R::passes; ++pass) medians[pass] = median_of_sorted_rows(rows[pass] + row);
        if (y + row < output.info.height) output.row<uint32_t>(y + row)[position] = R::word_of(medians);
    }
}

}  // namespace

void run_tuned(const Job& job) {
    if (job.step.integer("radius") > 1) return run_in_patches(job);
    visit_pixel(job.input.info, [&]<class P>(P) {
        const ImageInfo words{divide_up<int>(job.input.info.row_bytes(), 4), job.input.info.height};
        job.gpu->launch("median_network", columns<P>, patch_grid(words, 1, column_rows, column_threads, column_threads),
                        job.input, job.output);
    });
}

}  // namespace warpshop::filters::median
