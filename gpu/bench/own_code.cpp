#include "gpu/bench/own_code.h"

#include "gpu/core/error.h"

namespace warpshop {
namespace {

std::string version_of(const Filter& filter) {
    const std::shared_ptr<const OwnCode>& code = filter.variants.front().code;
    return code ? code->version() : std::string();
}

}  // namespace

std::optional<CheckResult> OwnCode::verdict(const Filter& filter) const {
    const std::scoped_lock lock(reading_);
    const auto found = verdicts_.find(version_of(filter));
    return found == verdicts_.end() ? std::nullopt : std::optional(found->second);
}

CheckResult OwnCode::reach_verdict(const Filter& filter, const std::function<CheckResult()>& examine,
                                   const std::stop_token& stop) const {
    std::unique_lock turn(examining_, std::defer_lock);
    while (!turn.try_lock_for(std::chrono::milliseconds(20))) {
        if (stop.stop_requested()) throw Cancelled();
    }
    if (const std::optional<CheckResult> known = verdict(filter)) return *known;
    CheckResult result = examine();
    record(filter, result);
    return result;
}

void OwnCode::record(const Filter& filter, const CheckResult& result) const {
    const std::scoped_lock lock(reading_);
    CheckResult& known = verdicts_[version_of(filter)];
    if (!known.is_wrong()) known = result;
}

std::shared_ptr<const OwnCode> code_of(const Step& step) {
    return step.variant == "auto" ? nullptr : find_variant(*step.filter, step.variant).code;
}

}  // namespace warpshop
