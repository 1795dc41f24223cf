// A thread finds where its pixel comes from and loads the neighbours there from global memory. A warp's row of
// results lies aslant in the source, so one load touches many cache lines, and each checks the border.

#include "gpu/filters/common/launch_shape.cuh"
#include "gpu/filters/rotate/interpolate.cuh"

namespace warpshop::filters::rotate {
namespace {

template <class K, Interpolation Method>
__global__ void __launch_bounds__(most_threads)
    from_global_memory(cuda::Slice slice, ImageView input, ImageView output, Geometry geometry, Edge edge) {
    const int x = thread_x();
    const int y = thread_y(slice);
    if (x >= output.info.width || y >= output.info.height) return;

    // In float, a position on a large picture would be off by a thousandth of a pixel: many 16-bit levels.
    const double source_x = geometry.source_x(x, y) + first_tap_offset<Method>;
    const double source_y = geometry.source_y(x, y) + first_tap_offset<Method>;
    const int left = __double2int_rd(source_x);
    const int top = __double2int_rd(source_y);
    const auto tap = [&](int column, int row) { return bordered_pixel<K>(input, left + column, top + row, edge); };
    cuda::store_pixels<K>(output, x, y, interpolate<K, Method>(source_x - left, source_y - top, tap));
}

}  // namespace

void run_naive(const Job& job) {
    visit_rotation(job, [&]<class K, class Tag>(K, Tag, const ImageView& input, const Geometry& geometry) {
        job.gpu->launch("rotate_naive", from_global_memory<K, Tag::value>, pixel_grid(job.step, job.output.info, 1000),
                        input, job.output, geometry, job.step.choice<Edge>("border"));
    });
}

}  // namespace warpshop::filters::rotate
