#pragma once

namespace warpshop::cuda {

/// A sum of products about as precise as a double's, in floats: a second one gathers what each rounding drops.
class ExactSum {
public:
    __device__ void add_product(float first, float second) {
        // The intrinsics keep the compiler from fusing operations whose rounding is being measured.
        const float product = __fmul_rn(first, second);
        const float sum = __fadd_rn(rounded_, product);
        const float taken = sum - rounded_;
        dropped_ += fmaf(first, second, -product) + ((rounded_ - (sum - taken)) + __fsub_rn(product, taken));
        rounded_ = sum;
    }

    __device__ float over(float divisor) const {
        const float inverse = 1 / divisor;
        const float estimate = rounded_ * inverse;
        // An infinite sum has no remainder.
        return isfinite(estimate) ? fmaf(fmaf(-estimate, divisor, rounded_) + dropped_, inverse, estimate) : estimate;
    }

private:
    float rounded_ = 0;
    float dropped_ = 0;
};

}  // namespace warpshop::cuda
