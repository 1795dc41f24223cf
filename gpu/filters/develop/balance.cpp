#include "gpu/filters/develop/balance.h"

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/develop/develop.h"

namespace warpshop::filters::develop {

Step balancing(const Step& develop) {
    static const Filter filter = [&develop] {
        Filter part = helper_filter(
            "balance", [](const Job& job) { balance(CpuRunner(job), job); }, WARPSHOP_KERNEL(balance_on_gpu));
        part.parameters = develop.filter->parameters;
        part.needs = same_place;
        return part;
    }();
    Step step(filter);
    step.values = develop.values;
    step.capture = develop.capture;
    return step;
}

Step binning(const CaptureOfStep& capture, int width, int height) {
    static const Filter filter = [] {
        Filter part = helper_filter(
            "bin", [](const Job& job) { bin(CpuRunner(job), job); }, WARPSHOP_KERNEL(bin_on_gpu));
        for (const char* id : {"width", "height"})
            part.parameters.push_back(integer_parameter(id, "", "", {1, 1, longest_side}));
        part.output = [](const Step& step, const ImageInfo& /*input*/) {
            return ImageInfo{step.integer("width"), step.integer("height"), PixelFormat::rgba32f};
        };
        return part;
    }();
    Step step(filter);
    step.set("width", 1.0 * width);
    step.set("height", 1.0 * height);
    step.capture = capture;
    return step;
}

}  // namespace warpshop::filters::develop
