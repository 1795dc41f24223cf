#include <cfloat>

#include "gpu/cuda/cublas.h"
#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/select/formulas.h"

namespace warpshop::sam {
namespace {

constexpr int warp = 32;
constexpr int rows_of_a_block = 4;

__device__ float sum_in_warp(float value) {
    for (int distance = warp / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

/// A warp a row.
__global__ void normalize_rows(cuda::Slice slice, Matrix in, Layer layer, float epsilon, Matrix out) {
    const int y = slice.block_y() * rows_of_a_block + threadIdx.y;
    if (y >= in.rows) return;
    const float* row = in.row(y);
    float sum = 0;
    for (int x = threadIdx.x; x < in.columns; x += warp) sum += row[x];
    const float mean = sum_in_warp(sum) / in.columns;
    sum = 0;
    for (int x = threadIdx.x; x < in.columns; x += warp) sum += (row[x] - mean) * (row[x] - mean);
    const float scale = rsqrtf(sum_in_warp(sum) / in.columns + epsilon);
    for (int x = threadIdx.x; x < in.columns; x += warp)
        out.row(y)[x] = (row[x] - mean) * scale * layer.weights.data[x] + layer.bias.data[x];
}

/// A warp a row. Each thread sums against the largest score that it has met, which saves a trip over the row.
__global__ void softmax_rows(cuda::Slice slice, Matrix scores, float scale) {
    const int y = slice.block_y() * rows_of_a_block + threadIdx.y;
    if (y >= scores.rows) return;
    float* row = scores.row(y);
    float own_most = -FLT_MAX;
    float sum = 0;
#pragma unroll 8
    for (int x = threadIdx.x; x < scores.columns; x += warp) {
        const float score = row[x] * scale;
        const float larger = fmaxf(own_most, score);
        sum = sum * exp2f(own_most - larger) + exp2f(score - larger);
        own_most = larger;
    }
    float most = own_most;
    for (int distance = warp / 2; distance > 0; distance /= 2) most = fmaxf(most, __shfl_xor_sync(~0U, most, distance));
    const float share = 1 / sum_in_warp(sum * exp2f(own_most - most));
#pragma unroll 8
    for (int x = threadIdx.x; x < scores.columns; x += warp) row[x] = exp2f(row[x] * scale - most) * share;
}

class GpuArithmetic final : public Arithmetic {
public:
    explicit GpuArithmetic(cuda::Context& gpu)
        : gpu_(gpu), cublas_(gpu), scores_(gpu.memory().allocate(most_scores * sizeof(float))) {}

    void copy(const void* from, void* to, size_t bytes) override {
        gpu_.activate();
        gpu_.copy_and_wait(static_cast<const std::byte*>(from), static_cast<std::byte*>(to), bytes);
    }

    void linear(const Matrix& in, const Layer& layer, const Matrix& out, Activation activation, bool adds) override {
        cublas_.multiply({{in.data, in.stride, 0},
                          {layer.weights.data, layer.weights.stride, 0},
                          true,
                          {out.data, out.stride, 0},
                          out.rows,
                          out.columns,
                          in.columns,
                          1,
                          adds});
        add(out, layer.bias, out, activation);
    }

    void normalize(const Matrix& in, const Layer& layer, float epsilon, const Matrix& out) override {
        gpu_.launch("normalize", normalize_rows, warp_a_row(in), in, layer, epsilon, out);
    }

    // One call of cuBLAS steps through the groups or through the heads, and the loop through the other.
    void attend(const Attention& attention, const Matrix& out) override {
        const int width = out.columns / attention.heads;
        const int queries = out.rows / attention.groups;
        const int keys = attention.keys.rows / attention.groups;
        const bool by_heads = attention.groups == 1 && attention.heads * queries * keys <= most_scores;
        const int count = by_heads ? attention.heads : attention.groups;
        const Matrix scores{reinterpret_cast<float*>(scores_.get()), count * queries, keys, keys};
        const cuda::Cublas::Batch all_scores{scores.data, keys, int64_t{queries} * keys};
        for (int head = 0; head < (by_heads ? 1 : attention.heads); ++head) {
            const auto batch = [&](const Matrix& all, int rows) {
                return cuda::Cublas::Batch{all.data + head * width, all.stride, by_heads ? width : rows * all.stride};
            };
            cublas_.multiply({batch(attention.queries, queries), batch(attention.keys, keys), true, all_scores, queries,
                              keys, width, count, false});
            gpu_.launch("softmax", softmax_rows, warp_a_row(scores), scores,
                        log2_of_e / std::sqrt(static_cast<float>(width)));
            cublas_.multiply({all_scores, batch(attention.values, keys), false, batch(out, queries), queries, width,
                              keys, count, false});
        }
    }

    void add(const Matrix& first, const Matrix& second, const Matrix& out, Activation activation) override {
        over(out.columns, AddRows{first, second, out, activation});
    }
    void pool(const Matrix& in, const Matrix& out) override { over(out.columns, PoolRows{in, out}); }
    void gather(const Matrix& in, const int* places, const float* filler, const Matrix& out) override {
        over(out.columns, GatherRows{in, places, filler, out});
    }
    void cut_patches(const uint8_t* view, int first, const Matrix& out) override {
        over(patch_side, CutPatches{view, first, out});
    }

private:
    /// Those of one head that sees the whole picture.
    static constexpr int most_scores = 4096 * 4096;

    static cuda::Grid warp_a_row(const Matrix& matrix) {
        return {1, divide_up(matrix.rows, rows_of_a_block), dim3(warp, rows_of_a_block), 20.0 + matrix.columns};
    }

    template <class Work>
    void over(int columns, const Work& work) {
        const int rows = work.out.rows;
        gpu_.launch("rows", filters::each_place<Work>,
                    {divide_up(columns, warp), divide_up(rows, rows_of_a_block), dim3(warp, rows_of_a_block), 100},
                    columns, rows, work);
    }

    cuda::Context& gpu_;
    cuda::Cublas cublas_;
    Buffer scores_;
};

}  // namespace

std::unique_ptr<Arithmetic> gpu_arithmetic(cuda::Context& gpu) { return std::make_unique<GpuArithmetic>(gpu); }

}  // namespace warpshop::sam
