#include <algorithm>

#include "gpu/cpu/parallel.h"
#include "gpu/cuda/context.h"
#include "gpu/cuda/device.h"
#include "gpu/cuda/gl_buffer.h"
#include "gpu/cuda/samples.cuh"
#include "gpu/present/cuda_presenter.h"
#include "gpu/present/screen_pixel.h"
#include "gpu/present/tally.h"

namespace warpshop::cuda {
namespace {

constexpr int block_rows = 8;
constexpr int block_threads = warp_size * block_rows;
/// A block of a statistics kernel reads a tile of this size before it touches the totals.
constexpr int tile_width = 512;
constexpr int tile_height = 64;

__global__ void __launch_bounds__(block_threads)
    draw_kernel(Slice slice, const __grid_constant__ present::Plan plan, present::ScreenPixel* screen) {
    const int x = blockIdx.x * warp_size + threadIdx.x;
    const int y = slice.block_y() * block_rows + threadIdx.y;
    if (x >= plan.view.width || y >= plan.view.height) return;
    screen[static_cast<size_t>(y) * plan.view.width + x] = present::screen_pixel(plan, x, y);
}

/// Calls `visit(x, y)` for this thread's share of its block's tile.
template <class Visit>
__device__ void for_each_in_tile(Slice slice, const ImageInfo& info, const Visit& visit) {
    const int left = blockIdx.x * tile_width;
    const int top = slice.block_y() * tile_height;
    const int width = min(tile_width, info.width - left);
    const int height = min(tile_height, info.height - top);
    for (int row = threadIdx.y; row < height; row += block_rows) {
#pragma unroll 4
        for (int column = threadIdx.x; column < width; column += warp_size) visit(left + column, top + row);
    }
}

template <class K>
__global__ void __launch_bounds__(block_threads)
    histogram_kernel(Slice slice, ImageView picture, present::Binning binning, uint32_t* totals) {
    __shared__ uint32_t counters[present::counter_count];
    const int thread = threadIdx.y * warp_size + threadIdx.x;
    for (int index = thread; index < present::counter_count; index += block_threads) counters[index] = 0;
    __syncthreads();
    for_each_in_tile(slice, picture.info, [&](int x, int y) {
        present::tally<K>(picture.row<const typename K::Pixel>(y)[x], binning,
                          [&](int index) { atomicAdd(&counters[index], 1U); });
    });
    __syncthreads();
    for (int index = thread; index < present::counter_count; index += block_threads) {
        if (counters[index] != 0) atomicAdd(&totals[index], counters[index]);
    }
}

__global__ void __launch_bounds__(block_threads)
    difference_kernel(Slice slice, const __grid_constant__ ImageView first, const __grid_constant__ ImageView second,
                      DifferenceSums* totals) {
    DifferenceSums sums;
    for_each_in_tile(slice, first.info, [&](int x, int y) { sums.add(first, second, x, y); });
    for (int offset = warp_size / 2; offset > 0; offset /= 2) {
        sums.add({__shfl_down_sync(all_lanes, sums.squares, offset),
                  __shfl_down_sync(all_lanes, sums.differing_pixels, offset),
                  __shfl_down_sync(all_lanes, sums.largest, offset)});
    }
    if (threadIdx.x != 0 || sums.differing_pixels == 0) return;
    atomicAdd(&totals->squares, sums.squares);
    atomicAdd(&totals->differing_pixels, sums.differing_pixels);
    // Floats that are not negative are ordered as their bits are.
    atomicMax(reinterpret_cast<int*>(&totals->largest), __float_as_int(sums.largest));
}

/// Leaves an Extent for each warp, for the host to add up.
template <class K>
__global__ void __launch_bounds__(block_threads)
    extent_kernel(Slice slice, ImageView picture, present::ShortExtent* parts) {
    present::ShortExtent own;
    for_each_in_tile(slice, picture.info,
                     [&](int x, int y) { own.add<K>(picture.row<const typename K::Pixel>(y)[x]); });
    for (int offset = warp_size / 2; offset > 0; offset /= 2) {
        own = {fminf(own.least, __shfl_down_sync(all_lanes, own.least, offset)),
               fmaxf(own.most, __shfl_down_sync(all_lanes, own.most, offset)),
               own.sum + __shfl_down_sync(all_lanes, own.sum, offset),
               own.count + __shfl_down_sync(all_lanes, own.count, offset)};
    }
    if (threadIdx.x == 0) parts[(slice.block_y() * gridDim.x + blockIdx.x) * block_rows + threadIdx.y] = own;
}

Grid tile_grid(const ImageInfo& info, double work_per_pixel) {
    return {divide_up(info.width, tile_width), divide_up(info.height, tile_height), dim3(warp_size, block_rows),
            work_per_pixel * tile_width * tile_height / block_threads};
}

class CudaPresenter final : public Presenter {
public:
    explicit CudaPresenter(Context& gpu) : gpu_(gpu) {}

    void draw(const Composition& composition, const Image& screen) override {
        // The pixels cross the bus as they are drawn. A copy into ordinary memory takes longer than the drawing.
        gpu_.activate();
        if (screen.info().bytes() > screen_.bytes) {
            screen_ = {};
            screen_ = {allocate_mapped(screen.info().bytes()), screen.info().bytes()};
        }
        launch_draw(composition, screen_.buffer.get());
        gpu_.synchronize();
        cpu::copy_in_parallel({screen_.buffer.get(), screen.info().row_bytes(), screen.info()}, screen.view());
    }

    std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) override {
        return std::make_unique<Shared>(*this, gl_buffer);
    }

    Histogram histogram(const ImageView& picture, ValueRange range) override {
        const auto counters = gather<present::Counters>([&](std::byte* totals) {
            visit_kind(picture.info, [&]<class K>(K) {
                gpu_.launch("histogram", histogram_kernel<K>, tile_grid(picture.info, 40), picture,
                            present::Binning(range, picture.info), reinterpret_cast<uint32_t*>(totals));
            });
        });
        return present::to_histogram(counters, picture.info);
    }

    Extent extent(const ImageView& picture) override {
        const Grid grid = tile_grid(picture.info, 30);
        std::vector<present::ShortExtent> parts(static_cast<size_t>(grid.columns) * grid.rows * block_rows);
        const size_t bytes = parts.size() * sizeof(present::ShortExtent);
        std::byte* device_parts = reserve(totals_, bytes);
        visit_kind(picture.info, [&]<class K>(K) {
            gpu_.launch("extent", extent_kernel<K>, grid, picture,
                        reinterpret_cast<present::ShortExtent*>(device_parts));
        });
        fetch(parts.data(), device_parts, bytes);
        Extent total;
        for (const present::ShortExtent& part : parts) total.add(part.widened());
        return total;
    }

    Difference difference(const ImageView& first, const ImageView& second) override {
        const auto sums = gather<DifferenceSums>([&](std::byte* totals) {
            gpu_.launch("difference", difference_kernel, tile_grid(first.info, 100), first, second,
                        reinterpret_cast<DifferenceSums*>(totals));
        });
        return summarize(sums, first.info, second.info);
    }

private:
    class Shared final : public SharedBuffer {
    public:
        Shared(CudaPresenter& presenter, unsigned gl_buffer)
            : presenter_(presenter), buffer_(presenter.gpu_, gl_buffer) {}

        void draw(const Composition& composition) override {
            const size_t bytes = ImageInfo{composition.view.width, composition.view.height}.bytes();
            buffer_.write(bytes, [&](std::byte* screen) { presenter_.launch_draw(composition, screen); });
            presenter_.gpu_.synchronize();
        }

    private:
        CudaPresenter& presenter_;
        GlBuffer buffer_;
    };

    /// Memory that only grows.
    struct Reserve {
        Buffer buffer;
        size_t bytes = 0;
    };

    std::byte* reserve(Reserve& memory, size_t bytes) {
        gpu_.activate();
        if (bytes > memory.bytes) {
            memory = {};
            memory = {gpu_.memory().allocate(bytes), bytes};
        }
        return memory.buffer.get();
    }

    void fetch(void* host, const std::byte* device, size_t bytes) {
        gpu_.copy_and_wait(device, static_cast<std::byte*>(host), bytes);
    }

    /// The totals that `launch` adds up from zero.
    template <class Totals, class Launch>
    Totals gather(const Launch& launch) {
        std::byte* device_totals = reserve(totals_, sizeof(Totals));
        check(cudaMemsetAsync(device_totals, 0, sizeof(Totals), gpu_.stream()), "clear totals");
        launch(device_totals);
        Totals totals{};
        fetch(&totals, device_totals, sizeof(Totals));
        return totals;
    }

    const float* resident_table(const std::shared_ptr<const ColorTable>& colors) {
        if (colors && colors != colors_) {
            const size_t bytes = colors->rgb.size() * sizeof(float);
            colors_.reset();
            check(cudaMemcpyAsync(reserve(table_, bytes), colors->rgb.data(), bytes, cudaMemcpyHostToDevice,
                                  gpu_.stream()),
                  "upload the colour table");
            colors_ = colors;
        }
        return reinterpret_cast<const float*>(table_.buffer.get());
    }

    void launch_draw(const Composition& composition, std::byte* screen) {
        const present::Plan plan = present::make_plan(composition, resident_table(composition.colors));
        const auto footprint = [](const present::Plan::Side& side) {
            return (1.0 * side.scale_x / present::one_pixel + 1) * (1.0 * side.scale_y / present::one_pixel + 1);
        };
        const Grid grid{divide_up(plan.view.width, warp_size), divide_up(plan.view.height, block_rows),
                        dim3(warp_size, block_rows), 300 + 30 * (footprint(plan.left) + footprint(plan.right))};
        gpu_.launch("present", draw_kernel, grid, plan, reinterpret_cast<present::ScreenPixel*>(screen));
    }

    Context& gpu_;
    /// Page-locked, on the host.
    Reserve screen_;
    Reserve totals_;
    Reserve table_;
    /// The table that `table_` holds.
    std::shared_ptr<const ColorTable> colors_;
};

}  // namespace

std::unique_ptr<Presenter> make_presenter(Context& gpu) { return std::make_unique<CudaPresenter>(gpu); }

}  // namespace warpshop::cuda
