// A block takes a row, and each pixel is nine texture fetches. The texture unit works out the addresses and clamps
// them at the border, so the kernel has no bounds to check.

#include "gpu/filters/common/launch_shape.cuh"
#include "gpu/filters/sobel/edges.cuh"

namespace warpshop::filters::sobel {
namespace {

template <class P>
__device__ P fetch(cudaTextureObject_t texture, int x, int y) {
    using T = typename P::Sample;
    if constexpr (P::channels == 1) {
        return {{tex2D<T>(texture, x, y)}};
    } else {
        using Texel = std::conditional_t<sizeof(T) == 1, uchar4, std::conditional_t<sizeof(T) == 2, ushort4, float4>>;
        const Texel texel = tex2D<Texel>(texture, x, y);
        return {{texel.x, texel.y, texel.z, texel.w}};
    }
}

template <class E>
__global__ void __launch_bounds__(most_threads)
    from_texture(cuda::Slice slice, cudaTextureObject_t texture, ImageView output, float scale, int blocks) {
    using In = typename E::In;
    for (int64_t y = slice.block_y(); y < output.info.height; y += blocks) {
        for (int x = threadIdx.x; x < output.info.width; x += blockDim.x) {
            typename E::Levels around[3][3];
            for (int row = 0; row < 3; ++row) {
                for (int column = 0; column < 3; ++column) {
                    around[row][column] = E::levels(fetch<In>(texture, x + column - 1, y + row - 1));
                }
            }
            output.row<typename E::Out>(y)[x] = E::result(around, fetch<In>(texture, x, y), scale);
        }
    }
}

}  // namespace

void run_texture(const Job& job) {
    const ImageInfo& image = job.output.info;
    const int threads = threads_of(job.step);
    const int blocks = blocks_of(job.step, image.height);
    const cuda::Grid grid{1, blocks, dim3(threads), 100.0 * image.pixels() / threads / blocks};
    const cudaTextureObject_t texture = job.gpu->texture(job.input, {});
    visit_edges(job, [&]<class E>(E) {
        job.gpu->launch("sobel_texture", from_texture<E>, grid, texture, job.output, scale_of(job.step), blocks);
    });
}

}  // namespace warpshop::filters::sobel
