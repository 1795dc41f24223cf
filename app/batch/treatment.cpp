#include "app/batch/treatment.h"

#include <algorithm>
#include "gpu/core/error.h"
#include "gpu/core/group.h"
#include "gpu/cuda/jpeg.h"
#include "gpu/engine/forecast.h"
#include "gpu/engine/variant_choice.h"
#include "gpu/filters/develop/completion.h"
#include "gpu/filters/registry.h"

namespace warpshop {

Stack whole_stack(const Treatment& treatment, const Stack& own_edits, const ImageInfo& source,
                  const std::shared_ptr<const Capture>& capture) {
    Stack stack = completed(joined(in_effect(own_edits), treatment.stack), capture);
    stack.precision = treatment.precision.value_or(stack.precision);
    check_limits(stack.steps);
    const ImageInfo result = output_info(stack.steps, source, treatment.engine.max_pixels);
    // Deepened first, so that the resize is not rounded to the old depth. Saving makes a picture shallower.
    if (treatment.save.depth > result.depth()) {
        stack.steps.push_back(parse_step(treatment.save.depth == Depth::u16 ? "depth:bits=16" : "depth:bits=32"));
    }
    if (treatment.long_edge > 0 && treatment.long_edge < std::max(result.width, result.height)) {
        stack.steps.emplace_back(find_filter("resize"))
            .set(result.width >= result.height ? "width" : "height", 1.0 * treatment.long_edge);
    }
    for (Step& step : finishing_steps(treatment.sharpening, treatment.save.dpi, treatment.watermark,
                                      output_info(stack.steps, source)))
        stack.steps.push_back(std::move(step));
    return stack;
}

EngineOptions soonest_engine(const Treatment& treatment, const Stack& stack, const ImageInfo& source, size_t pictures,
                             const std::stop_token& stop) {
    EngineOptions options = treatment.engine;
    if (options.device.kind != DeviceChoice::Kind::automatic || treatment.codec == Codec::gpu) return options;
    if (cpu_is_sooner(source, stack, pictures, stop)) options.device.kind = DeviceChoice::Kind::cpu;
    return options;
}

QString codec_warning(const Treatment& treatment, const Engine& engine) {
    if (treatment.codec == Codec::cpu) return {};
    std::string reason = engine.processor() == Processor::cuda ? cuda::nvjpeg_problem() : engine.cpu_reason();
    if (engine.processor() == Processor::cpu && reason.empty()) reason = "the chosen device is the CPU";
    return reason.empty() ? QString() : "JPEG is coded on the CPU, because " + QString::fromStdString(reason);
}

void require_variants(const std::vector<Step>& steps, const Engine& engine) {
    for (const Step& step : working_steps(steps)) {
        if (step.variant == "auto") continue;
        const std::string reason = unavailable_reason(find_variant(*step.filter, step.variant), engine.processor());
        if (!reason.empty()) {
            throw DeviceError(step.filter->id + ": variant " + step.variant + " cannot run: " + reason);
        }
    }
}

}  // namespace warpshop
