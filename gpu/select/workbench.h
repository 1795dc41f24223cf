#pragma once

#include <span>

#include "gpu/select/arithmetic.h"
#include "gpu/select/safetensors.h"

namespace warpshop::sam {

/// The arithmetic, with the memory that its weights and its results lie in. The backend outlives it.
class Workbench {
public:
    /// Gives back the room of all results that were made while it lived.
    class Scope {
    public:
        explicit Scope(Workbench& bench) : bench_(bench), used_(bench.used_) {}
        ~Scope() { bench_.used_ = used_; }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        Workbench& bench_;
        size_t used_;
    };

    explicit Workbench(Backend& backend);

    Arithmetic& arithmetic() { return *arithmetic_; }

    // These last as long as the workbench.
    Matrix reserve(int rows, int columns);
    Matrix keep(std::span<const float> values, int columns);
    const int* keep(std::span<const int> places);
    /// One row that stands for all.
    Matrix keep_row(std::span<const float> values);
    Layer keep_linear(const Weights& weights, const std::string& name, int inputs, int outputs);
    Layer keep_norm(const Weights& weights, const std::string& name, int columns);

    // These last as long as the newest Scope.
    Matrix room(int rows, int columns);
    Matrix linear(const Matrix& in, const Layer& layer, Activation activation = Activation::none);
    Matrix normalized(const Matrix& in, const Layer& layer, float epsilon);
    Matrix attended(const Attention& attention);
    Matrix sum(const Matrix& first, const Matrix& second);
    Matrix pooled(const Matrix& in);
    Matrix gathered(const Matrix& in, const int* places, int rows, const float* filler = nullptr);

    void add_linear(const Matrix& in, const Layer& layer, const Matrix& sum) {
        arithmetic_->linear(in, layer, sum, Activation::none, true);
    }

private:
    void* keep_bytes(std::span<const std::byte> bytes);

    Backend& backend_;
    std::unique_ptr<Arithmetic> arithmetic_;
    std::vector<Buffer> kept_;
    Buffer room_;
    size_t used_ = 0;
};

}  // namespace warpshop::sam
