// Why it is fast: see common/map.cuh. A colour picture is never unpacked: each word takes one AND.

#include "gpu/filters/channels/channels.h"
#include "gpu/filters/channels/formula.cuh"
#include "gpu/filters/common/map.cuh"

namespace warpshop::filters::channels {
namespace {

/// The bits of a run that are kept.
struct Mask {
    uint32_t words[4] = {};

    template <class P, class Run>
    __device__ Run map_run(Run run) const {
#pragma unroll
        for (int i = 0; i < Run::word_count; ++i) run.words[i] &= words[i];
        return run;
    }
};

Mask mask_of(const Formula& formula, const ImageInfo& info) {
    constexpr int alpha = 3;
    Mask mask;
    for (int byte = 0; byte < int{sizeof mask}; ++byte) {
        const int channel = byte / info.sample_bytes() % info.channels();
        if (channel == alpha || formula.kept[channel]) mask.words[byte / 4] |= 0xFFU << 8 * (byte % 4);
    }
    return mask;
}

}  // namespace

void run_tuned(const Job& job) {
    const Formula formula = formula_of(job.step);
    const ImageInfo& info = job.input.info;
    visit_depth(info.depth(), [&]<class T>(T) {
        using Color = Pixel<T, 4>;
        if (info.is_gray()) return map_as<Pixel<T, 1>, Color>(*job.gpu, "channels", job.input, job.output, formula);
        map_as<Color, Color>(*job.gpu, "channels", job.input, job.output, mask_of(formula, info));
    });
}

}  // namespace warpshop::filters::channels
