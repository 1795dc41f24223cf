#include "gpu/bench/examination.h"

#include <utility>

#include "gpu/bench/own_code.h"
#include "gpu/bench/rig.h"
#include "gpu/core/error.h"
#include "gpu/core/watch.h"

namespace warpshop {
namespace {

/// Large, nothing, and negative or NaN: a sum, a minimum or a maximum is spoilt by at least one.
constexpr std::array<uint8_t, 3> fillings{0x7b, 0x00, 0xff};

std::string line_name(int line) { return "line " + std::to_string(line); }

CheckResult fault_in(const Trial& trial, const std::string& what, std::vector<int> lines = {}) {
    return {.status = CheckStatus::wrong, .remark = trial.description() + ", " + what, .lines = std::move(lines)};
}

CheckResult describe_findings(const Trial& trial, const SharedFindings& found) {
    using Fault = SharedFindings::Fault;
    if (found.fault == Fault::outside)
        return fault_in(trial, line_name(found.line) + " reaches outside its shared memory", {found.line});
    return fault_in(trial,
                    "a race: " + line_name(found.line) + " writes shared memory that another thread " +
                        (found.fault == Fault::two_writes ? "writes" : "reads") + " on " + line_name(found.other_line) +
                        ", with no __syncthreads() between them",
                    {found.line, found.other_line});
}

}  // namespace

Examination::Examination(Backend& backend, Step step, const ImageInfo& input, std::stop_token stop)
    : backend_(backend), step_(std::move(step)), input_(input), stop_(std::move(stop)) {}

CheckResult Examination::run(const Trial& trial, Watch* watch) const {
    if (stop_.stop_requested()) throw Cancelled();
    const Image picture = trial.picture();
    Baseline baseline;
    baseline.compute_unchecked(picture.view(), trial.step, stop_);
    Rig rig(backend_, picture.view());
    rig.prepare(output_info(trial.step, trial.input));
    return rig.check({&find_variant(*step_.filter, step_.variant), trial.step}, baseline, stop_, watch).result;
}

std::optional<CheckResult> Examination::run_all(std::vector<Trial>& trials) {
    for (Trial& trial : std::exchange(trials, {})) {
        try {
            if (const CheckResult result = run(trial, nullptr); result.is_wrong())
                return fault_in(trial, result.remark);
            trials.push_back(std::move(trial));
        } catch (const KernelFault& fault) {
            return fault_in(trial, fault.what());
        } catch (const UsageError& refusal) {
            if (omission_.empty()) omission_ = "it cannot run " + trial.description() + ": " + refusal.what();
        }
    }
    return std::nullopt;
}

std::optional<CheckResult> Examination::try_sizes() {
    std::vector<Trial> trials = size_trials(step_, input_);
    return run_all(trials);
}

std::optional<CheckResult> Examination::watch_shared_memory() {
    const std::vector<Trial> trials = watched_trials(step_, input_);
    std::string obstacle;
    for (const Trial& trial : trials) {
        for (const uint8_t filling : fillings) {
            Watch watch{filling};
            try {
                const CheckResult result = run(trial, &watch);
                const int unset = watch.findings.unset_read - 1;
                if (watch.findings.fault != SharedFindings::Fault::none)
                    return describe_findings(trial, watch.findings);
                if (result.is_wrong() && unset >= 0) {
                    return fault_in(
                        trial, line_name(unset) + " reads shared memory that no thread has written; " + result.remark,
                        {unset});
                }
                if (watch.has_run) memory_note_ = "shared memory has no race, and no unset value shows";
                if (unset < 0) break;
            } catch (const KernelFault& fault) {
                // The hooks may be the cause. If they are not, the plain trials meet it too.
                memory_note_ = std::string("shared memory was not watched: ") + fault.what();
                return std::nullopt;
            } catch (const UsageError& refusal) {
                obstacle = refusal.what();
                break;
            }
        }
    }
    if (memory_note_.empty() && !obstacle.empty()) memory_note_ = "shared memory was not watched: " + obstacle;
    return std::nullopt;
}

std::optional<CheckResult> Examination::try_values() {
    std::vector<Trial> trials = value_trials(step_, input_);
    std::optional<CheckResult> fault = run_all(trials);
    const std::string coverage = describe_coverage(trials);
    values_note_ =
        std::to_string(trials.size()) + " trials on hostile pictures" + (coverage.empty() ? "" : ", over " + coverage);
    return fault;
}

std::optional<CheckResult> Examination::ask_second_opinion() {
    const std::vector<Trial> trials = watched_trials(step_, input_);
    if (trials.empty()) return std::nullopt;
    CheckResult opinion = code_of(step_)->second_opinion(trials[0].step, trials[0].input, backend_.index(), stop_);
    if (opinion.is_wrong()) return opinion;
    opinion_note_ = opinion.remark;
    return std::nullopt;
}

std::string Examination::summary() const {
    std::string text;
    for (const std::string& note : {values_note_, memory_note_, opinion_note_, omission_}) {
        if (!note.empty()) text += (text.empty() ? "" : "; ") + note;
    }
    return text;
}

}  // namespace warpshop
