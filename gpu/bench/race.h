#pragma once

#include "gpu/bench/measurement.h"

namespace warpshop {

struct RaceOptions {
    /// Ids, which may repeat; a variant that cannot run is then an error. Empty races all that can, and skips the rest.
    std::vector<std::string> variants = {};
    /// Where all variants race, leaves out `reference`, which takes seconds.
    bool skip_reference = false;
    std::vector<CacheState> caches = {CacheState::cold};
    /// The time budget of each variant in each cache state.
    double seconds = 0.5;
};

/// How a long run reports, and learns that it should end by throwing Cancelled.
struct RaceControl {
    std::stop_token stop = {};
    /// With the part done, from 0 to 1, and what is being done.
    std::function<void(double, const std::string&)> progress = {};
};

struct SkippedVariant {
    std::string variant;
    std::string reason;
};

struct Race {
    /// By cache state, then in the order in which the variants were named.
    std::vector<Measurement> measurements;
    std::vector<SkippedVariant> skipped;
    /// Wall time to move the input to the GPU and the output back. Nothing on the CPU.
    std::optional<double> upload_milliseconds;
    std::optional<double> download_milliseconds;

    bool has_wrong_result() const;
};

/// Checks each variant's output for a picture in host memory, then times the variants in turns.
Race run_race(Backend& backend, const ImageView& picture, const Step& step, const RaceOptions& options,
              const RaceControl& control = {});

}  // namespace warpshop
