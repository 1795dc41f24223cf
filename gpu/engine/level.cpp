#include "gpu/engine/level.h"

#include <algorithm>
#include <cmath>

#include "gpu/core/capture.h"
#include "gpu/core/group.h"
#include "gpu/filters/develop/develop.h"
#include "gpu/filters/registry.h"

namespace warpshop {

Level Level::within(const ImageInfo& source, double most_pixels, bool picks_pixels) {
    return {std::min(1.0, std::sqrt(most_pixels / static_cast<double>(source.pixels()))), picks_pixels};
}

Plan plan_shrinking(const ImageInfo& source, const CaptureOfStep& capture, Processor processor, Level level) {
    if (level.scale == 1) return {};
    const auto scaled = [level](int length) { return static_cast<int>(std::ceil(length * level.scale)); };
    Step shrink = parse_step(level.picks_pixels ? "resize:filter=nearest" : "resize:filter=bilinear");
    shrink.set("width", 1.0 * scaled(source.width));
    shrink.set("height", 1.0 * scaled(source.height));
    if (capture.sensor() != nullptr && capture.sensor()->period > 1)
        shrink = filters::develop::binning(capture, scaled(source.width), scaled(source.height));
    Plan plan = make_plan({{shrink}}, source, processor);
    plan.front().steps.clear();
    return plan;
}

Plan plan_at_level(const Stack& stack, const ImageInfo& source, Processor processor, Level level) {
    if (level.scale == 1) return make_plan(at_scale(stack, 1), source, processor);
    Plan plan =
        plan_shrinking(source, stack.steps.empty() ? CaptureOfStep() : stack.steps[0].capture, processor, level);
    for (Pass& pass : make_plan(at_scale(stack, level.scale), plan.front().output, processor)) {
        for (size_t& input : pass.inputs) ++input;
        if (pass.survey != 0) ++pass.survey;
        plan.push_back(std::move(pass));
    }
    return plan;
}

Stack at_scale(Stack stack, double scale) {
    for_each_step(stack.steps, [&](Step& step) {
        step = with_variant(step, "auto");
        for (const Parameter& parameter : step.filter->parameters) {
            if (parameter.unit != "px" || scale == 1) continue;
            const double length = step.number(parameter.id);
            double value = length * scale;
            if (parameter.type == ParameterType::integer) value = std::round(value);
            // A default of 0 may stand for "all" or "automatic", which a short length must not turn into.
            if (length > 0 && parameter.default_value == Value(0.0)) value = std::max(value, 1.0);
            step.set(parameter.id, std::clamp(value, parameter.min, parameter.max));
        }
    });
    return stack;
}

Step step_for_patch(const Step& step, double factor) {
    // A radius sets the cost of a pixel, so it stays; a size or a position must shrink with the picture.
    const bool has_radius = step.filter->needs != nullptr && step.filter->warp == nullptr;
    return at_scale({{step}}, has_radius ? 1 : factor).steps.front();
}

}  // namespace warpshop
