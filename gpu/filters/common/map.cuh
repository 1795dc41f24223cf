#pragma once

// Why it is fast: it has the shape of a copy. A thread moves 16 bytes of each of several rows, all its loads start
// before any arithmetic, and the arithmetic hides behind the memory traffic of the other warps.

#include "gpu/filters/common/pointwise.cuh"
#include "gpu/filters/common/tiling.cuh"

namespace warpshop::filters {

inline constexpr int mapped_rows = 2;
template <class In, class Out>
inline constexpr int mapped_columns = 16 / std::max(sizeof(In), sizeof(Out));

/// A formula with a `stage` member first lets the whole block prepare the formula that is used.
template <class Formula>
__device__ __forceinline__ decltype(auto) staged(const Formula& formula) {
    if constexpr (requires { formula.stage(); }) {
        return formula.stage();
    } else {
        return (formula);
    }
}

template <class In, class Out, class Formula>
__global__ void map_patches(cuda::Slice slice, ImageView input, ImageView output,
                            const __grid_constant__ Formula formula) {
    constexpr int columns = mapped_columns<In, Out>;
    const auto [x, y] = patch_origin(slice, columns, mapped_rows);
    const int rows_inside = x < output.info.width ? output.info.height - y : 0;

    cuda::Pixels<In, columns> rows[mapped_rows];
#pragma unroll
    for (int row = 0; row < mapped_rows; ++row) {
        if (row < rows_inside) rows[row] = cuda::load_pixels<In, columns>(input, x, y + row);
    }
    const auto& ready = staged(formula);
#pragma unroll
    for (int row = 0; row < mapped_rows; ++row) {
        cuda::Pixels<Out, columns> results;
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            cuda::set_pixel(results, i, evaluate<Out>(ready, cuda::get_pixel<In>(rows[row], i)));
        }
        if (row < rows_inside) cuda::store_pixels<Out>(output, x, y + row, results);
    }
}

template <class In, class Out, class Formula>
void map_as(cuda::Context& gpu, const char* name, const ImageView& input, const ImageView& output,
            const Formula& formula) {
    gpu.launch(name, map_patches<In, Out, Formula>,
               patch_grid(output.info, mapped_columns<In, Out>, mapped_rows, cuda::warp_size), input, output, formula);
}

template <Reshape Change, class Formula>
void map_pixels(const Job& job, const Formula& formula) {
    visit_formats<Change>(job.input.info, job.output.info, [&]<class In, class Out>(In, Out) {
        map_as<In, Out>(*job.gpu, job.step.filter->id.c_str(), job.input, job.output, formula);
    });
}

}  // namespace warpshop::filters
