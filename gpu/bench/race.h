#pragma once

#include "gpu/bench/measurement.h"

namespace warpshop {

struct RaceOptions {
    /// Ids, which may repeat; a variant that cannot run is then an error. Empty races all that can, and skips the rest.
    std::vector<std::string> variants = {};
    /// Skips, too, a named variant that refuses the step.
    bool skip_refusals = false;
    /// A variant that has constants enters once for each of these, and not with the step's.
    std::vector<Tuning> tunings = {};
    /// Where all variants race, `reference` is skipped if one run would take longer than this.
    double longest_reference_seconds = 5;
    std::vector<CacheState> caches = {CacheState::cold};
    /// The time budget of each variant in each cache state.
    double seconds = 0.5;
    /// The largest result that the step may have.
    uint64_t max_pixels = default_max_pixels;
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
    /// A user's kernel that crashed, ran out of time or wrote astray.
    bool has_faulted = false;
};

struct Race {
    /// Those on the GPU first; then by cache state, then in the order in which the variants were named.
    std::vector<Measurement> measurements;
    std::vector<SkippedVariant> skipped;
    /// Wall time to move the input to the GPU and the output back. Nothing on the CPU.
    std::optional<double> upload_milliseconds;
    std::optional<double> download_milliseconds;

    /// How `cpu`, which the others are checked against, failed its own check; or nothing.
    std::string baseline_fault;

    bool has_wrong_result() const;
};

/// Holds a picture on the device, and the buffers that races on it need.
class Racetrack {
public:
    /// The backend and the picture, which is in host memory, must outlive the track.
    Racetrack(Backend& backend, const ImageView& picture);
    ~Racetrack();

    /// Checks each variant's output, then times the variants in turns.
    Race race(const Step& given, const RaceOptions& options, const RaceControl& control = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// One race on a track of its own.
Race run_race(Backend& backend, const ImageView& picture, const Step& step, const RaceOptions& options,
              const RaceControl& control = {});

}  // namespace warpshop
