#pragma once

#include <memory>

#include "gpu/core/backend.h"

/// SAM 2.1 hiera-tiny, Meta's model that finds the object at some points or in a box.
namespace warpshop::sam {

/// The side of the picture that the model sees.
inline constexpr int view_side = 1024;
/// Its first layer reads a square of this side around every fourth pixel.
inline constexpr int patch_side = 7;
inline constexpr int patch_stride = 4;

/// Floats that someone else owns, where the processor reads them. A row is a token.
struct Matrix {
    float* data = nullptr;
    int rows = 0;
    int columns = 0;
    /// From one row to the next. With 0, one row stands for all.
    int stride = 0;

    WARPSHOP_HD float* row(int index) const { return data + static_cast<size_t>(index) * stride; }
    Matrix some_rows(int first, int count) const { return {row(first), count, columns, stride}; }
    Matrix some_columns(int first, int count) const { return {data + first, rows, count, stride}; }
    /// The same values, which have no gaps, in rows of another length.
    Matrix in_rows_of(int length) const { return {data, rows * columns / length, length, length}; }
};

/// Of a linear layer, whose weights have a row for each output, or of a layer norm.
struct Layer {
    Matrix weights;
    Matrix bias;
};

enum class Activation { none, relu, gelu };

/// Each group of rows attends to its own keys, and each head to its own columns.
struct Attention {
    Matrix queries;
    Matrix keys;
    Matrix values;
    int heads = 1;
    int groups = 1;
};

/// All that the model does with its numbers, on one processor. A GPU may return before it has done so.
class Arithmetic {
public:
    virtual ~Arithmetic() = default;

    /// Between the host and the processor, either way. It waits for what was started.
    virtual void copy(const void* from, void* to, size_t bytes) = 0;

    /// With `adds`, what `out` held joins the sum before the activation.
    virtual void linear(const Matrix& in, const Layer& layer, const Matrix& out, Activation activation, bool adds) = 0;
    /// Rows are a multiple of 16 long.
    virtual void normalize(const Matrix& in, const Layer& layer, float epsilon, const Matrix& out) = 0;
    virtual void attend(const Attention& attention, const Matrix& out) = 0;
    virtual void add(const Matrix& first, const Matrix& second, const Matrix& out, Activation activation) = 0;
    /// The largest of each four rows.
    virtual void pool(const Matrix& in, const Matrix& out) = 0;
    /// The rows that `places` names, and `filler` for a negative one.
    virtual void gather(const Matrix& in, const int* places, const float* filler, const Matrix& out) = 0;
    /// The standardised colours around the tokens from `first` on, out of the RGBA bytes of the view.
    virtual void cut_patches(const uint8_t* view, int first, const Matrix& out) = 0;
};

/// On OpenBLAS, which is loaded now. Throws Error.
std::unique_ptr<Arithmetic> cpu_arithmetic();
/// On cuBLAS, which is loaded now. Throws DeviceError.
std::unique_ptr<Arithmetic> gpu_arithmetic(cuda::Context& gpu);

}  // namespace warpshop::sam
