#include "gpu/select/workbench.h"

#include <stdexcept>

#include "gpu/core/pixel.h"

namespace warpshop::sam {
namespace {

/// The first block of the encoder's last stage needs the most.
constexpr size_t room_bytes = size_t{120} << 20U;

}  // namespace

Workbench::Workbench(Backend& backend)
    : backend_(backend),
      arithmetic_(backend.gpu() == nullptr ? cpu_arithmetic() : gpu_arithmetic(*backend.gpu())),
      room_(backend.allocate(room_bytes)) {}

Matrix Workbench::reserve(int rows, int columns) {
    const Buffer& buffer = kept_.emplace_back(backend_.allocate(sizeof(float) * rows * columns));
    return {reinterpret_cast<float*>(buffer.get()), rows, columns, columns};
}

void* Workbench::keep_bytes(std::span<const std::byte> bytes) {
    std::byte* const copy = kept_.emplace_back(backend_.allocate(bytes.size())).get();
    arithmetic_->copy(bytes.data(), copy, bytes.size());
    return copy;
}

Matrix Workbench::keep(std::span<const float> values, int columns) {
    return {static_cast<float*>(keep_bytes(std::as_bytes(values))), static_cast<int>(values.size()) / columns, columns,
            columns};
}

const int* Workbench::keep(std::span<const int> places) { return static_cast<int*>(keep_bytes(std::as_bytes(places))); }

Matrix Workbench::keep_row(std::span<const float> values) {
    return {static_cast<float*>(keep_bytes(std::as_bytes(values))), 1, static_cast<int>(values.size()), 0};
}

Layer Workbench::keep_linear(const Weights& weights, const std::string& name, int inputs, int outputs) {
    return {keep(weights(name + ".weight", static_cast<size_t>(inputs) * outputs), inputs),
            keep_row(weights(name + ".bias", outputs))};
}

Layer Workbench::keep_norm(const Weights& weights, const std::string& name, int columns) {
    return {keep_row(weights(name + ".weight", columns)), keep_row(weights(name + ".bias", columns))};
}

Matrix Workbench::room(int rows, int columns) {
    auto* const data = reinterpret_cast<float*>(room_.get() + used_);
    used_ += round_up(sizeof(float) * rows * columns, 256);
    if (used_ > room_bytes) throw std::logic_error("the model has outgrown its working memory");
    return {data, rows, columns, columns};
}

Matrix Workbench::linear(const Matrix& in, const Layer& layer, Activation activation) {
    const Matrix out = room(in.rows, layer.weights.rows);
    arithmetic_->linear(in, layer, out, activation, false);
    return out;
}

Matrix Workbench::normalized(const Matrix& in, const Layer& layer, float epsilon) {
    const Matrix out = room(in.rows, in.columns);
    arithmetic_->normalize(in, layer, epsilon, out);
    return out;
}

Matrix Workbench::attended(const Attention& attention) {
    const Matrix out = room(attention.queries.rows, attention.queries.columns);
    arithmetic_->attend(attention, out);
    return out;
}

Matrix Workbench::sum(const Matrix& first, const Matrix& second) {
    const Matrix out = room(first.rows, first.columns);
    arithmetic_->add(first, second, out, Activation::none);
    return out;
}

Matrix Workbench::pooled(const Matrix& in) {
    const Matrix out = room(in.rows / 4, in.columns);
    arithmetic_->pool(in, out);
    return out;
}

Matrix Workbench::gathered(const Matrix& in, const int* places, int rows, const float* filler) {
    const Matrix out = room(rows, in.columns);
    arithmetic_->gather(in, places, filler, out);
    return out;
}

}  // namespace warpshop::sam
