#pragma once

#include "gpu/bench/statistics.h"
#include "gpu/core/backend.h"

namespace warpshop {

enum class CheckStatus { ok, wrong, unchecked };

/// The times of one launch of a step. `launch` holds its shape.
struct LaunchMeasurement {
    LaunchTiming launch;
    Statistics time;
};

/// The time of one variant on one step.
struct Measurement {
    /// Its `variant` is the one that ran, never `auto`.
    Step step;
    ImageInfo input = {};
    ImageInfo output = {};
    Processor processor = Processor::cpu;
    /// The card's name, or `CPU`.
    std::string device = {};
    /// Nothing for a frame of the preview.
    std::optional<CacheState> cache = {};
    Statistics time = {};
    /// The median of a plain copy with the same memory traffic on the same processor; 0 if none was measured.
    double copy_milliseconds = 0;
    CheckStatus status = CheckStatus::unchecked;
    /// In levels, against the checked result.
    std::optional<double> max_difference = {};
    /// Why the status is not `ok`, or what a user's variant was checked on.
    std::string remark = {};
    std::vector<LaunchMeasurement> launches = {};
    std::optional<Clocks> clocks = {};

    /// Input and output bytes, each counted once.
    double gigabytes_per_second() const;
    /// Of the input.
    double megapixels_per_second() const;
    std::optional<double> times_copy() const;
};

Statistics summarize_totals(const std::vector<Timing>& runs);

/// From one or more runs of the same step. `device` names the card, and is not used for times taken on the CPU.
Measurement summarize_runs(const Step& step, const ImageInfo& input, const std::string& device,
                           const std::vector<Timing>& runs);

std::string_view status_name(CheckStatus status);
/// `cold`, `hot` or `live`.
std::string_view cache_name(std::optional<CacheState> cache);

}  // namespace warpshop
