// Why it is fast: a thread keeps a whole square in registers, so its 32 transforms touch no memory, and a block takes
// all eight grids over its tile in shared memory, so a plane is read once and written once.
//
//     00000000 11111111 ...   thread n takes 8 by 8 floats of the tile, and adds its result to the same
//        :        :           place among the sums; then the squares shift. Only the inside of the tile
//     00000000 11111111 ...   gets all eight shares, so neighbouring tiles overlap by a square.
//
// Instructions bound that kernel, which takes over half of the time. Memory bounds the splitting and the joining.

#include "gpu/cuda/samples.cuh"
#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/denoise/denoise.h"

namespace warpshop::filters::denoise {
namespace {

constexpr int squares_across = 16;
constexpr int squares_down = 8;
constexpr int tile_threads = squares_across * squares_down;
constexpr int made_width = (squares_across - 1) * side;
constexpr int made_height = (squares_down - 1) * side;

/// Pairs of floats, sorted by their place in a square, so that neighbouring threads use neighbouring banks.
template <int Squares, int Rows>
struct Pairs {
    float2 pairs[Rows][side / 2][Squares];

    __device__ float2& at(int square, int x, int y) { return pairs[y][x % side / 2][square + x / side]; }
};

/// It just fits 64 KB.
struct Tile {
    static constexpr int rows = squares_down * side + grid_top(grids - 1);

    Pairs<squares_across + 1, rows> noisy;
    Pairs<squares_across - 1, made_height> sums;
};

/// Calls `visit(x, y)` for each group of four floats. A warp goes along a row.
template <int Width, int Rows, class Visit>
__device__ __forceinline__ void for_each_four(const Visit& visit) {
#pragma unroll 10
    for (unsigned index = threadIdx.x; index < Width / 4 * Rows; index += tile_threads)
        visit(index % (Width / 4) * 4, index / (Width / 4));
}

__global__ void __launch_bounds__(tile_threads, 3)
    shrink_tiles(cuda::Slice slice, Planes noisy, Planes clean, const float* thresholds, int tile_rows) {
    Tile& tile = *cuda::shared_array<Tile>();
    const int plane = slice.block_y() / tile_rows;
    const int left = blockIdx.x * made_width;
    const int top = slice.block_y() % tile_rows * made_height;
    const float threshold = thresholds[plane];
    for_each_four<(squares_across + 1) * side, Tile::rows>([&](int x, int y) {
        const float* source = noisy.at(plane, min(left + x, noisy.width - 4), min(top + y, noisy.height - 1));
        const float4 four = __ldg(reinterpret_cast<const float4*>(source));
        tile.noisy.at(0, x, y) = {four.x, four.y};
        tile.noisy.at(0, x + 2, y) = {four.z, four.w};
    });
    for_each_four<made_width, made_height>(
        [&](int x, int y) { tile.sums.at(0, x, y) = tile.sums.at(0, x + 2, y) = {}; });
    __syncthreads();

    const int column = threadIdx.x % squares_across;
#pragma unroll 1
    for (int grid = 0; grid < grids; ++grid) {
        const int y = threadIdx.x / squares_across * side + grid_top(grid);
        float square[side * side];
#pragma unroll
        for (int i = 0; i < side; i += 2) {
#pragma unroll
            for (int line = 0; line < side; ++line) {
                const float2 pair = tile.noisy.at(column, grid_left(grid) + i, y + line);
                square[line * side + i] = pair.x;
                square[line * side + i + 1] = pair.y;
            }
        }
        shrink_square(square, threshold);
#pragma unroll
        for (int i = 0; i < side; i += 2) {
            const int x = grid_left(grid) + i;
            const bool is_made = static_cast<unsigned>((column - 1) * side + x) < made_width;
#pragma unroll
            for (int line = 0; line < side; ++line) {
                if (!is_made || static_cast<unsigned>(y + line - side) >= made_height) continue;
                float2& sum = tile.sums.at(column - 1, x, y + line - side);
                sum = {sum.x + square[line * side + i], sum.y + square[line * side + i + 1]};
            }
        }
        __syncthreads();
    }

    for_each_four<made_width, made_height>([&](int x, int y) {
        if (left + side + x >= clean.width || top + side + y >= clean.height) return;
        const float2 first = tile.sums.at(0, x, y);
        const float2 second = tile.sums.at(0, x + 2, y);
        *reinterpret_cast<float4*>(clean.at(plane, left + side + x, top + side + y)) = {first.x, first.y, second.x,
                                                                                        second.y};
    });
}

class TileRunner : public GpuRunner {
public:
    explicit TileRunner(const Job& job) : GpuRunner(job), context_(*job.gpu) {}

    void shrink(const Planes& noisy, const Planes& clean, int count, const float* thresholds) {
        const int tile_rows = divide_up(noisy.height - 2 * side, made_height);
        context_.launch("shrink", shrink_tiles,
                        {divide_up(noisy.width - 2 * side, made_width), count * tile_rows, dim3(tile_threads),
                         2500.0 * grids, sizeof(Tile)},
                        noisy, clean, thresholds, tile_rows);
    }

private:
    cuda::Context& context_;
};

}  // namespace

void run_tuned(const Job& job) { run(TileRunner(job), job); }

void known_noise_on_gpu(const Job& job) { run_for_known_noise(TileRunner(job), job); }

void survey_on_gpu(const Job& job) { run_survey(TileRunner(job), job); }

}  // namespace warpshop::filters::denoise
