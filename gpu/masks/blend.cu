// One kernel serves every format and mode: its branches go the same way in all threads, and a thread holds several
// rows, so that their loads are under way together and each choice is made once for all of them. Point steps on
// either side of the mixing run on the same registers, so a masked point step and those after it are one trip.
// Memory bounds it.

#include <algorithm>

#include "gpu/core/color_conversion.h"
#include "gpu/cuda/context.h"
#include "gpu/cuda/samples.cuh"
#include "gpu/filters/fusion/instructions.cuh"
#include "gpu/masks/blend.h"
#include "gpu/masks/mixing.h"

namespace warpshop::masks {
namespace {

namespace fusion = filters::fusion;

constexpr int block_threads = 128;
constexpr int thread_rows = 4;

struct Pictures {
    ImageView input;
    ImageView output;
    /// Null where only the weights are wanted.
    ImageView filtered;
    ImageView planes[max_brushes];
    int left;
    int top;
};

using Column = Levels[thread_rows];

template <class Visit>
__device__ __forceinline__ void visit_format(PixelFormat format, const Visit& visit) {
    switch (format) {
        case PixelFormat::gray8:
            return visit(Pixel<uint8_t, 1>{});
        case PixelFormat::gray16:
            return visit(Pixel<uint16_t, 1>{});
        case PixelFormat::gray32f:
            return visit(Pixel<float, 1>{});
        case PixelFormat::rgba8:
            return visit(Pixel<uint8_t, 4>{});
        case PixelFormat::rgba16:
            return visit(Pixel<uint16_t, 4>{});
        case PixelFormat::rgba32f:
            return visit(Pixel<float, 4>{});
    }
}

__device__ __forceinline__ void load_column(const ImageView& image, int x, int top, Column& column) {
    visit_format(image.info.format, [&]<class P>(P) {
#pragma unroll
        for (int row = 0; row < thread_rows; ++row) {
            const auto pixel = cuda::load_pixels<P>(image, x, min(top + row, image.info.height - 1));
            column[row] = {{pixel.level(0), pixel.level(1 % P::channels), pixel.level(2 % P::channels),
                            P::channels == 4 ? pixel.level(3 % P::channels) : full_scale<typename P::Sample>}};
        }
    });
}

__device__ __forceinline__ void store_column(const ImageView& image, int x, int top, const Column& column) {
    visit_format(image.info.format, [&]<class P>(P) {
#pragma unroll
        for (int row = 0; row < thread_rows; ++row) {
            cuda::Pixels<P> pixel;
            pixel.set_level(0, column[row].c[0]);
            if constexpr (P::channels == 4) {
                pixel.set_level(1, column[row].c[1]);
                pixel.set_level(2, column[row].c[2]);
                pixel.set_level(3, image.info.has_alpha ? column[row].c[3] : full_scale<typename P::Sample>);
            }
            if (top + row < image.info.height) cuda::store_pixels<P>(image, x, top + row, pixel);
        }
    });
}

struct NoPointSteps {};

struct PointSteps {
    fusion::Operands operands;
    fusion::Instructions before;
    fusion::Instructions after;
};

template <bool WithPixels>
__device__ __forceinline__ void apply(const fusion::Instructions& instructions, const fusion::Operands& operands,
                                      int2 corner, Column& column) {
    fusion::Quads<thread_rows> quads;
    memcpy(quads, column, sizeof quads);
    for (int index = 0; index < instructions.count; ++index)
        fusion::execute<false, WithPixels>(instructions.list[index], operands, corner, quads);
    memcpy(column, quads, sizeof quads);
}

/// A kernel apart converts colours, bends, and has the formulas of whole pixels, so that the usual one keeps its
/// registers.
template <bool IsGeneral, class Steps>
__global__ void __launch_bounds__(block_threads, IsGeneral ? 4 : 6)
    blend(cuda::Slice slice, const __grid_constant__ Pictures pictures, const PlacedShape* __restrict__ shapes,
          int shape_count, Mixer mixer, float opacity, const __grid_constant__ ColorConversion to_srgb,
          const __grid_constant__ Steps steps) {
    constexpr bool has_steps = std::is_same_v<Steps, PointSteps>;
    const int x = blockIdx.x * block_threads + threadIdx.x;
    const int top = slice.block_y() * thread_rows;
    if (x >= pictures.output.info.width) return;
    Column levels = {};
    Column filtered = {};
    load_column(pictures.input, x, top, levels);
    const bool reads_once = has_steps && pictures.filtered.data == pictures.input.data;
    if (pictures.filtered.data != nullptr && !reads_once) load_column(pictures.filtered, x, top, filtered);

    float weights[thread_rows];
#pragma unroll
    for (float& weight : weights) weight = shape_count == 0 ? 1 : shapes[0].start();
    for (int index = 0, brush = 0; index < shape_count; ++index) {
        const PlacedShape& shape = shapes[index];
        shape.visit_form([&]<Form Which>(std::integral_constant<Form, Which>) {
#pragma unroll
            for (int row = 0; row < thread_rows; ++row) {
                const int y = min(top + row, pictures.output.info.height - 1);
                const float painted = Which == Form::brush ? pictures.planes[brush].template row<float>(y)[x] : 0;
                Rgb color = mixer.fractions_of(levels[row]);
                if (IsGeneral && PlacedShape::reads_colors<Which>) to_srgb(color.red, color.green, color.blue);
                const float own =
                    shape.template weight<Which, IsGeneral>(pictures.left + x, pictures.top + y, color, painted);
                weights[row] = shape.combined(weights[row], own);
            }
        });
        if (shape.form == Form::brush) ++brush;
    }

    [[maybe_unused]] const int2 corner{pictures.left + x, pictures.top + top};
    if constexpr (has_steps) {
        if (reads_once) memcpy(filtered, levels, sizeof levels);
        bool is_reached = false;
#pragma unroll
        for (const float weight : weights) is_reached = is_reached || weight > 0;
        if (is_reached) apply<IsGeneral>(steps.before, steps.operands, corner, filtered);
    }
#pragma unroll
    for (int row = 0; row < thread_rows; ++row) {
        if (pictures.filtered.data == nullptr) {
            levels[row].c[0] = weights[row] * full_scale<uint8_t>;
        } else {
            levels[row] = mixer(levels[row], filtered[row], weights[row] * opacity);
        }
    }
    if constexpr (has_steps) apply<IsGeneral>(steps.after, steps.operands, corner, levels);
    store_column(pictures.output, x, top, levels);
}

}  // namespace

void run_on_gpu(const Job& job, const Blending& blending) {
    Pictures pictures{job.input, job.output, blending.weights_only ? ImageView{} : job.others.back(),
                      {},        job.left,   job.top};
    std::copy(job.others.begin(), job.others.end() - (blending.weights_only ? 0 : 1), pictures.planes);
    const std::vector<PlacedShape> shapes = place_shapes(blending.mask, blending.space);
    const ImageInfo& info = job.output.info;
    const double instructions = 100 + 60.0 * shapes.size() + 250.0 * (blending.before.size() + blending.after.size());
    const cuda::Grid grid{divide_up(info.width, block_threads), divide_up(info.height, thread_rows),
                          dim3(block_threads), thread_rows * instructions};
    const ColorConversion to_srgb(blending.colors, {});
    const Mixer mixer(blending.mode, job.input.info, blending.after.empty() ? info : blending.after.front().input);
    const auto launch = [&]<class Steps>(const Steps& steps, bool takes_pixels) {
        const bool is_general = takes_pixels || to_srgb.is_needed() || !blending.space.from_picture.is_affine();
        job.gpu->launch("blend", is_general ? blend<true, Steps> : blend<false, Steps>, grid, pictures,
                        shapes.empty() ? nullptr : job.gpu->upload(2, shapes), static_cast<int>(shapes.size()), mixer,
                        static_cast<float>(blending.opacity), to_srgb, steps);
    };
    if (blending.before.empty() && blending.after.empty()) return launch(NoPointSteps{}, false);
    const fusion::Code code = fusion::assemble(*job.gpu, {blending.before, blending.after}, 3);
    launch(PointSteps{code.operands, code.programs[0], code.programs[1]}, code.takes_pixels);
}

}  // namespace warpshop::masks
