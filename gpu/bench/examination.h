#pragma once

#include "gpu/bench/baseline.h"
#include "gpu/bench/trials.h"

namespace warpshop {

/// Tries a user's variant on all that its header declares. A fault of the kernel is a wrong result, and is not thrown.
class Examination {
public:
    /// The step names the variant, and `input` is what it is given.
    Examination(Backend& backend, Step step, const ImageInfo& input, std::stop_token stop);

    // Each gives the first fault that it finds.

    std::optional<CheckResult> try_sizes();
    /// For races, and for accesses to what is unset or outside.
    std::optional<CheckResult> watch_shared_memory();
    std::optional<CheckResult> try_values();
    std::optional<CheckResult> ask_second_opinion();

    /// What the last three have covered, and what they had to leave out.
    std::string summary() const;

private:
    /// Throws KernelFault, and UsageError if the variant cannot be built or launched so.
    CheckResult run(const Trial& trial, Watch* watch) const;
    /// Leaves only the trials that ran.
    std::optional<CheckResult> run_all(std::vector<Trial>& trials);

    Backend& backend_;
    Step step_;
    ImageInfo input_;
    std::stop_token stop_;
    std::string values_note_;
    std::string memory_note_;
    std::string opinion_note_;
    std::string omission_;
};

}  // namespace warpshop
