// Why it is fast: a thread makes a whole patch. It starts all its loads at once, one wide one for each row, so there
// are enough bytes in flight to keep memory busy, and the sums that neighbouring pixels share are computed once, in
// registers. An 8-bit gray result has a kernel of its own, in bytes.cu.
//
//     b | m m m m | a      A thread loads each row's middle at once, and the pixels before and after it, which
//     b | M M M M | a      are in the cache, as they are its neighbours' middles. It writes the capitals.
//     b | M M M M | a
//     b | m m m m | a

#include "gpu/filters/common/tiling.cuh"
#include "gpu/filters/sobel/edges.cuh"

namespace warpshop::filters::sobel {
namespace {

/// A thread's input: its columns in each row, with the pixel before and the pixel after them.
template <class P>
struct Patch {
    /// 16 bytes are the widest load; the largest pixels take two.
    static constexpr int columns = 16 / std::min<int>(sizeof(P), 8);
    /// As many as leave the patch in about 64 registers.
    static constexpr int rows = sizeof(P) <= 4 ? 8 : sizeof(P) == 8 ? 4 : 2;

    cuda::Pixels<P, columns> middle[rows + 2];
    cuda::Pixels<P> before[rows + 2];
    cuda::Pixels<P> after[rows + 2];

    __device__ Patch(const ImageView& image, int x, int y) {
        int ys[rows + 2];
#pragma unroll
        for (int row = 0; row < rows + 2; ++row) ys[row] = max(0, min(y + row - 1, image.info.height - 1));
        cuda::load_columns<P, columns>(image, x, ys, Border::clamp, middle);
#pragma unroll
        for (int row = 0; row < rows + 2; ++row) {
            before[row] = cuda::load_pixels<P>(image, max(x - 1, 0), ys[row]);
            after[row] = cuda::load_pixels<P>(image, min(x + columns, image.info.width - 1), ys[row]);
        }
    }

    /// Columns run from -1 to `columns`.
    __device__ P at(int row, int column) const {
        if (column < 0) return cuda::get_pixel<P>(before[row], 0);
        return column < columns ? cuda::get_pixel<P>(middle[row], column) : cuda::get_pixel<P>(after[row], 0);
    }
};

template <class E>
__global__ void __launch_bounds__(128) patches(cuda::Slice slice, ImageView input, ImageView output, float scale) {
    using Source = Patch<typename E::In>;
    const auto [x, y] = patch_origin(slice, Source::columns, Source::rows);
    if (x >= output.info.width || y >= output.info.height) return;
    const Source source(input, x, y);

    // Unrolled, the neighbourhoods overlap in plain sight, and the compiler computes what they share once.
#pragma unroll
    for (int row = 0; row < Source::rows; ++row) {
        cuda::Pixels<typename E::Out, Source::columns> results;
#pragma unroll
        for (int column = 0; column < Source::columns; ++column) {
            typename E::Levels around[3][3];
#pragma unroll
            for (int i = 0; i < 9; ++i) around[i / 3][i % 3] = E::levels(source.at(row + i / 3, column + i % 3 - 1));
            cuda::set_pixel(results, column, E::result(around, source.at(row + 1, column), scale));
        }
        if (y + row < output.info.height) cuda::store_pixels<typename E::Out>(output, x, y + row, results);
    }
}

}  // namespace

void run_tuned(const Job& job) {
    visit_edges(job, [&]<class E>(E) {
        using Source = Patch<typename E::In>;
        if constexpr (sizeof(typename E::Out) == 1) {
            find_gray8_edges(job);
        } else {
            job.gpu->launch("sobel_patches", patches<E>,
                            patch_grid(job.output.info, Source::columns, Source::rows, 32, 128), job.input, job.output,
                            scale_of(job.step));
        }
    });
}

}  // namespace warpshop::filters::sobel
