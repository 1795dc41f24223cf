#include "gpu/core/backend.h"

#include "gpu/core/error.h"
#include "gpu/cuda/device.h"

namespace warpshop {
namespace {

/// The limit of every CUDA device that the kernels are built for.
constexpr int most_threads_per_block = 1024;

std::string launch_shape_problem(const Step& step, const Variant& variant) {
    if (step.threads != 0 && !variant.takes_threads) return "it does not take threads";
    if (step.blocks != 0 && !variant.takes_blocks) return "it does not take blocks";
    if (step.threads <= most_threads_per_block) return {};
    return "threads=" + std::to_string(step.threads) + " is above the device's limit of " +
           std::to_string(most_threads_per_block) + " a block";
}

}  // namespace

std::string unavailable_reason(const Variant& variant, Processor processor) {
    if (variant.processor == Processor::cpu) return {};
    if (variant.run == nullptr) return "this program was built without CUDA";
    if (processor != Processor::cuda) return "it needs an NVIDIA GPU, and the CPU is in use";
    return variant.id == "npp" ? cuda::npp_problem() : std::string();
}

std::string unavailable_reason(const Variant& variant, const Backend& backend) {
    return unavailable_reason(variant, backend.processor());
}

const Variant& choose_variant(const Step& step, const ImageInfo& input, const Backend& backend) {
    const std::string_view fastest = backend.processor() == Processor::cuda ? "tuned" : "cpu";
    const Variant& variant = find_variant(*step.filter, step.variant == "auto" ? fastest : step.variant);
    const std::string subject = step.filter->id + ": variant " + variant.id;

    std::string refusal = launch_shape_problem(step, variant);
    if (refusal.empty() && variant.refusal != nullptr) refusal = variant.refusal(step, input);
    if (!refusal.empty()) throw UsageError(subject + " refuses this step: " + refusal);

    const std::string reason = unavailable_reason(variant, backend);
    if (!reason.empty()) throw DeviceError(subject + " is unavailable: " + reason);
    return variant;
}

Step with_variant(Step step, const std::string& variant) {
    const Variant* declared = variant == "auto" ? nullptr : &find_variant(*step.filter, variant);
    step.variant = variant;
    if (declared == nullptr || !declared->takes_threads) step.threads = 0;
    if (declared == nullptr || !declared->takes_blocks) step.blocks = 0;
    return step;
}

}  // namespace warpshop
