// Why it is fast: see common/map.cuh. It also uses no conversion instruction: at two for each sample, their slow
// pipe was the busiest part of the kernel.

#include "gpu/filters/common/map.cuh"
#include "gpu/filters/gain/formula.cuh"
#include "gpu/filters/gain/gain.h"

namespace warpshop::filters::gain {
namespace {

struct Packed : Formula {
    template <class P, class Run>
    requires std::is_integral_v<typename P::Sample> __device__ Run map_run(const Run& run)
    const {
        using Sample = typename P::Sample;
        Run result = run;
#pragma unroll
        for (int i = 0; i < Run::bytes / int{sizeof(Sample)}; ++i) {
            if (i % P::channels < P::colors)
                result.set_bits(i, cuda::positive_sample_bits<Sample>(run.product(i, scale)));
        }
        return result;
    }
};

}  // namespace

void run_tuned(const Job& job) { map_pixels<Reshape::none>(job, Packed{formula_of(job.step)}); }

}  // namespace warpshop::filters::gain
