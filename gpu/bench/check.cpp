#include "gpu/bench/check.h"

#include "gpu/bench/examination.h"
#include "gpu/bench/own_code.h"
#include "gpu/core/error.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {
namespace {

/// A fault with a launch shape or a constant that the header does not list is that step's, and not the code's.
bool is_as_declared(const Entrant& entrant) {
    const Step& step = entrant.step;
    return step.threads == 0 && step.blocks == 0 && std::ranges::all_of(step.tuning, [&](const auto& given) {
               return std::ranges::count(entrant.variant->find_constant(given.first)->values, given.second) > 0;
           });
}

/// So that it makes sense beside another picture.
CheckResult with_circumstances(CheckResult fault, const Entrant& entrant, const ImageInfo& picture) {
    fault.remark.insert(0, "as " + format_step(entrant.step) + ", on a picture of " + std::to_string(picture.width) +
                               " x " + std::to_string(picture.height) + " pixels, ");
    return fault;
}

/// `here` is how the entrant did on the user's picture.
CheckResult check_users_code(Backend& backend, const Entrant& entrant, const ImageInfo& picture, CheckResult here,
                             const std::stop_token& stop) {
    const OwnCode& code = *entrant.variant->code;
    const Filter& filter = *entrant.step.filter;
    // A sensor's pattern and frame fit no other picture.
    if (entrant.step.capture.sensor() != nullptr) return here;
    Examination examination(backend, entrant.step, picture, stop);
    std::optional<CheckResult> fault =
        here.is_wrong() ? with_circumstances(here, entrant, picture) : examination.try_sizes();
    if (fault && !here.is_wrong()) here = *fault;
    if (!is_as_declared(entrant)) fault.reset();

    const auto examine = [&]() -> CheckResult {
        // A race comes first: it explains the wrong pixels, and shows in every run.
        if (auto found = examination.watch_shared_memory()) return *found;
        if (fault) return *fault;
        if (auto found = examination.try_values()) return *found;
        if (auto found = examination.ask_second_opinion()) return *found;
        return {.status = CheckStatus::ok, .remark = examination.summary()};
    };
    CheckResult verdict = code.reach_verdict(filter, examine, stop);
    if (fault) code.record(filter, *fault);
    if (verdict.is_wrong() && (!here.is_wrong() || !verdict.lines.empty())) return verdict;
    if (here.status == CheckStatus::ok) here.remark = "checked on this picture, and in " + verdict.remark;
    return here;
}

}  // namespace

OutputCheck check_entrant(const Rig& rig, const Entrant& entrant, Baseline& baseline, const std::stop_token& stop) {
    if (entrant.variant->role != Role::user) return rig.check(entrant, baseline, stop);
    const ImageInfo& picture = rig.input().info;
    try {
        OutputCheck check = rig.check(entrant, baseline, stop);
        check.result = check_users_code(rig.backend(), entrant, picture, check.result, stop);
        return check;
    } catch (const KernelFault& fault) {
        const CheckResult wrong{.status = CheckStatus::wrong, .remark = fault.what()};
        if (is_as_declared(entrant))
            entrant.variant->code->record(*entrant.step.filter, with_circumstances(wrong, entrant, picture));
        throw;
    }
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
