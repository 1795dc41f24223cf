#include "app/files/delivery.h"

#include "app/files/save_plan.h"
#include "gpu/core/capture.h"
#include "gpu/engine/pipeline.h"
#include "gpu/filters/develop/completion.h"

namespace warpshop {

Stack stack_for_file(Stack stack, const ImageInfo& source, const Origin& origin, const QString& path,
                     const SaveOptions& options) {
    if (!origin.capture) return stack;
    const ImageInfo result = output_info(stack.steps, source);
    const SavePlan plan(path, result, {.origin = origin}, {.profile = options.profile, .depth = options.depth});
    if (origin.capture->sensor) {
        stack.ends_in_srgb = result.depth() == Depth::f32 && !result.is_gray() && plan.layout().depth == Depth::u8 &&
                             (options.profile.empty() || options.profile == "srgb");
    } else if (plan.layout().pq_primaries != 0 || (plan.layout().depth == Depth::f32 && options.profile.empty())) {
        // Steps that were made for the rolled-off picture need it.
        const auto look = std::ranges::find(stack.steps, "look", [](const Step& step) { return step.filter->id; });
        const std::span<const Step> later(look + 1, stack.steps.end());
        if (*look == Step(look->filter) && place_for_look(later) == std::ssize(later)) look->enabled = false;
    }
    return stack;
}

Image developed_image(Picture picture, const std::stop_token& stop) {
    const std::shared_ptr<const Capture>& capture = picture.metadata.origin.capture;
    if (!capture || !capture->sensor) return std::move(picture.image);
    return run_on_cpu(picture.image, make_plan(completed({}, capture), picture.image.info(), Processor::cpu), stop);
}

}  // namespace warpshop
