// Why it is fast: see common/map.cuh. It also uses no conversion instruction: at two for each sample, their slow
// pipe was the busiest part of the kernel.

#include "gpu/filters/common/map.cuh"
#include "gpu/filters/gain/formula.cuh"
#include "gpu/filters/gain/gain.h"

namespace warpshop::filters::gain {
namespace {

struct Packed : Formula {
    template <class P, class Run>
    __device__ Run map_run(Run run) const {
#pragma unroll
        for (int i = 0; i < Run::bytes / int{sizeof(typename P::Sample)}; ++i) {
            if (i % P::channels < P::colors) run.set_level(i, __fmul_rn(run.level(i), scale));
        }
        return run;
    }
};

}  // namespace

void run_tuned(const Job& job) { map_pixels<Reshape::none>(job, Packed{formula_of(job.step)}); }

}  // namespace warpshop::filters::gain
