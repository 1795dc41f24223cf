#pragma once

#include <mutex>

#include "gpu/bench/baseline.h"

namespace warpshop {

/// One version of a user's file, and the verdict on it. Any thread may use it.
class OwnCode {
public:
    explicit OwnCode(std::string version) : version_(std::move(version)) {}
    virtual ~OwnCode() = default;

    /// A few digits of its text's hash.
    const std::string& version() const { return version_; }
    /// What a tool in another process finds, on a small picture of this format. Its remark is a sentence's end.
    virtual CheckResult second_opinion(const Step& step, const ImageInfo& input, int device,
                                       const std::stop_token& stop) const = 0;

    /// As a variant of this filter, if it has been reached.
    std::optional<CheckResult> verdict(const Filter& filter) const;
    /// The same, from `examine` if there is none. A second caller waits for the first. Throws Cancelled.
    CheckResult reach_verdict(const Filter& filter, const std::function<CheckResult()>& examine,
                              const std::stop_token& stop) const;
    /// A fault that shows later replaces a good verdict.
    void record(const Filter& filter, const CheckResult& result) const;

private:
    std::string version_;
    mutable std::timed_mutex examining_;
    mutable std::mutex reading_;
    /// By the version of the filter that it was held to, which is empty for a built-in one.
    mutable std::map<std::string, CheckResult> verdicts_;
};

/// Null unless the step names a user's variant, or is of a user's filter and names a variant.
std::shared_ptr<const OwnCode> code_of(const Step& step);

}  // namespace warpshop
