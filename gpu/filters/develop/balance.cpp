#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/develop/bin.h"
#include "gpu/filters/develop/develop.h"
#include "gpu/filters/develop/white.h"
#include "gpu/filters/fusion/fusion.h"

namespace warpshop::filters::develop {
namespace {

PointFormula balance(const Step& step, const ImageInfo& /*input*/) {
    const Sensor& sensor = *step.capture.sensor();
    const Triple neutral = neutral_of(step);
    const Matrix3 matrix = sensor.is_monochrome ? identity_matrix : balanced_to_light(sensor, neutral);
    ToLight work{lift_of(sensor), {}, {}, {}};
    for (size_t c = 0; c < 3; ++c) {
        work.per_limit[c] = static_cast<float>(sensor.shot_neutral[c] / sensor.saturation[c]);
        // Green, which makes most of the brightness, stays as it is.
        work.factors[c] = static_cast<float>(sensor.shot_neutral[c] / neutral[c] * neutral[1] / sensor.shot_neutral[1]);
        for (size_t from = 0; from < 3; ++from)
            work.matrix[c][from] = static_cast<float>(sensor.gain * matrix[c][from]);
    }
    return {work};
}

}  // namespace

Step balancing(const Step& develop) {
    static const Filter filter = [&develop] {
        Filter part = helper_filter("balance", fusion::run_alone_on_cpu, WARPSHOP_KERNEL(fusion::run_alone_on_gpu));
        part.parameters = develop.filter->parameters;
        part.formula = balance;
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
