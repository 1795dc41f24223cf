// Why it is fast: see common/map.cuh. A colour picture is never unpacked: each word takes one AND.

#include "gpu/filters/channels/channels.h"
#include "gpu/filters/channels/formula.cuh"
#include "gpu/filters/common/map.cuh"

namespace warpshop::filters::channels {
namespace {

struct Packed : Formula {
    /// A bit is set for each bit that a run keeps.
    uint32_t mask[4];

    template <class P, class Run>
    __device__ Run map_run(Run run) const {
#pragma unroll
        for (int i = 0; i < Run::word_count; ++i) run.words[i] &= mask[i];
        return run;
    }
};

}  // namespace

void run_tuned(const Job& job) {
    Packed formula{formula_of(job.step), {}};
    const ImageInfo& info = job.output.info;
    for (int byte = 0; byte < int{sizeof formula.mask}; ++byte) {
        const int channel = byte / info.sample_bytes() % info.channels();
        if (channel == 3 || formula.kept[channel]) formula.mask[byte / 4] |= 0xFFU << 8 * (byte % 4);
    }
    map_pixels<Reshape::to_rgba>(job, formula);
}

}  // namespace warpshop::filters::channels
