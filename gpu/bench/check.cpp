#include "gpu/bench/check.h"

#include "gpu/bench/stopwatch.h"
#include "gpu/core/error.h"
#include "gpu/engine/level.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {
namespace {

OutputCheck check_on_picture(const Rig& rig, const Entrant& entrant, Baseline& baseline, const std::stop_token& stop) {
    Backend& backend = rig.backend();
    const ImageView result = baseline.spoiled();
    backend.upload(result, rig.output());
    backend.start(
        *entrant.variant,
        {.input = rig.input(), .output = rig.output(), .step = entrant.step, .stop = stop, .output_is_poisoned = true});
    backend.finish();
    const double download = milliseconds_of([&] { backend.download(rig.output(), result); });
    return {baseline.check(entrant, result), download};
}

CheckResult check_on_noise(Backend& backend, const Entrant& entrant, const ImageInfo& info,
                           const std::stop_token& stop) {
    const std::string where =
        "on noise of " + std::to_string(info.width) + " x " + std::to_string(info.height) + " pixels, ";
    const Image noise = make_noise(info, 1);
    Baseline baseline;
    baseline.compute(noise.view(), entrant.step, stop);
    Rig rig(backend, noise.view());
    rig.prepare(output_info(entrant.step, info));
    try {
        CheckResult result = check_on_picture(rig, entrant, baseline, stop).result;
        result.remark.insert(0, where);
        return result;
    } catch (const KernelFault& fault) {
        throw KernelFault(where + fault.what());
    }
}

}  // namespace

std::optional<Step> step_for_size(const Step& step, const ImageInfo& picture, const ImageInfo& small) {
    const double factor = std::min({1.0, 1.0 * small.width / picture.width, 1.0 * small.height / picture.height});
    Step fitted = step;
    try {
        fitted.values = step_for_patch(step, factor).values;
        output_info(fitted, small, default_max_pixels);
        choose_variant(fitted, small, Processor::cuda);
    } catch (const UsageError&) {
        return std::nullopt;
    }
    return fitted;
}

OutputCheck check_entrant(const Rig& rig, const Entrant& entrant, Baseline& baseline, const std::stop_token& stop) {
    OutputCheck check = check_on_picture(rig, entrant, baseline, stop);
    if (entrant.variant->role != Role::user) return check;
    for (const auto& [width, height] : awkward_sizes) {
        const ImageInfo small = with_size(rig.input().info, width, height);
        const std::optional<Step> step = step_for_size(entrant.step, rig.input().info, small);
        if (check.result.status != CheckStatus::ok || !step) continue;
        const CheckResult result = check_on_noise(rig.backend(), {entrant.variant, *step}, small, stop);
        if (result.status == CheckStatus::wrong) check.result = result;
    }
    return check;
}

CheckResult check_step(Backend& backend, const ImageView& picture, const Step& step, const std::stop_token& stop) {
    const Entrant entrant{&choose_variant(step, picture.info, backend.processor()), bare(step)};
    try {
        Baseline baseline;
        baseline.compute(picture, entrant.step, stop);
        Rig rig(backend, picture);
        rig.prepare(output_info(entrant.step, picture.info));
        return check_entrant(rig, entrant, baseline, stop).result;
    } catch (const KernelFault& fault) {
        return {.status = CheckStatus::wrong, .remark = fault.what()};
    }
}

}  // namespace warpshop
