#pragma once

#include "gpu/bench/entrants.h"
#include "gpu/core/compare.h"

namespace warpshop {

struct CheckResult {
    CheckStatus status = CheckStatus::unchecked;
    std::optional<double> max_difference = {};
    /// What is wrong; or what a user's variant was checked on.
    std::string remark = {};
    /// Those of a user's file that are at fault, where they are known.
    std::vector<int> lines = {};

    bool is_wrong() const { return status == CheckStatus::wrong; }
};

/// The result that variants are held to: that of `cpu`, which is itself held to `reference` on a patch.
class Baseline {
public:
    void compute(const ImageView& picture, const Step& step, const std::stop_token& stop);
    /// The same, taking `cpu` on trust.
    void compute_unchecked(const ImageView& picture, const Step& step, const std::stop_token& stop);

    /// How `cpu` differs from `reference`, or nothing.
    const std::string& fault() const { return fault_; }
    /// A guess from the patch at one run of `reference` on the whole picture.
    double reference_seconds() const { return reference_seconds_; }

    /// A host picture in which every sample is wrong, and otherwise than the last time. Written over an output first,
    /// it shows up unwritten pixels.
    ImageView spoiled();
    CheckResult check(const Entrant& entrant, const ImageView& result) const;

private:
    void check_on_patches(const ImageView& picture, const Step& step, const std::stop_token& stop);

    std::string describe_wrong(const ImageView& result, const Agreement& agreement) const;

    ImageInfo input_;
    /// What the last poison differs by from the expected bytes.
    std::byte poison_{};
    Image expected_;
    Image spoiled_;
    std::string fault_;
    double reference_seconds_ = 0;
};

}  // namespace warpshop
