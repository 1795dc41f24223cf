#include "gpu/engine/variant_choice.h"

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/core/group.h"
#include "gpu/cuda/device.h"

namespace warpshop {
namespace {

/// The limit of every CUDA device that the kernels are built for.
constexpr int most_threads_per_block = 1024;

std::string launch_shape_problem(const Step& step, const Variant& variant) {
    if (step.threads != 0 && !variant.takes_threads) return "it does not take threads";
    if (step.blocks != 0 && !variant.takes_blocks) return "it does not take blocks";
    for (const auto& constant : step.tuning) {
        if (variant.find_constant(constant.first) == nullptr) return "it has no constant " + constant.first;
    }
    if (step.threads <= most_threads_per_block) return {};
    return "threads=" + std::to_string(step.threads) + " is above the device's limit of " +
           std::to_string(most_threads_per_block) + " a block";
}

}  // namespace

std::string unavailable_reason(const Variant& variant, Processor processor) {
    if (variant.is_missing) return "its file is not installed";
    if (variant.processor() == Processor::cpu) return {};
    if (variant.run == nullptr) return "this program was built without CUDA";
    if (processor != Processor::cuda) return "it needs an NVIDIA GPU, and the CPU is in use";
    return variant.role == Role::peer ? cuda::npp_problem() : std::string();
}

const Variant& choose_variant(const Step& step, const ImageInfo& input, Processor processor) {
    const Variant& variant =
        step.variant == "auto" ? fastest_variant(*step.filter, processor) : find_variant(*step.filter, step.variant);
    const std::string subject = step.filter->id + ": variant " + variant.id;

    std::string refusal = launch_shape_problem(step, variant);
    if (refusal.empty() && variant.refusal != nullptr) refusal = variant.refusal(step, input);
    if (!refusal.empty()) throw UsageError(subject + " refuses this step: " + refusal);

    const std::string reason = unavailable_reason(variant, processor);
    if (!reason.empty()) throw DeviceError(subject + " is unavailable: " + reason);
    return variant;
}

std::vector<std::string> make_runnable(std::vector<Step>& steps, Processor processor) {
    std::vector<std::string> warnings;
    for_each_step(steps, [&](Step& step) {
        if (step.variant == "auto") return;
        const std::string reason = unavailable_reason(find_variant(*step.filter, step.variant), processor);
        if (reason.empty()) return;
        warnings.push_back(step.filter->id + ": variant " + step.variant +
                           " cannot run here, so auto is used: " + reason);
        step = with_variant(step, "auto");
    });
    return warnings;
}

bool names_variant_on(std::span<const Step> steps, Processor processor) {
    return std::ranges::any_of(working_steps(steps), [processor](const Step& step) {
        return step.variant != "auto" && find_variant(*step.filter, step.variant).processor() == processor;
    });
}

}  // namespace warpshop
