#include "gpu/bench/race.h"

#include <algorithm>
#include <cmath>

#include "gpu/bench/check.h"
#include "gpu/bench/clock_log.h"
#include "gpu/core/error.h"
#include "gpu/cpu/backend.h"

namespace warpshop {
namespace {

struct CheckedEntrant {
    Entrant entrant;
    CheckResult check;
};

void skip_slow_reference(std::vector<Entrant>& entrants, double seconds, const RaceOptions& options, Race& race) {
    if (!options.variants.empty() || seconds <= options.longest_reference_seconds) return;
    if (std::erase_if(entrants, [](const Entrant& entrant) { return entrant.variant->role == Role::reference; }) == 0)
        return;
    race.skipped.push_back({"reference", "each run would take about " + format_value(std::ceil(seconds)) + " s"});
}

CheckResult check_output(const Rig& rig, const Entrant& entrant, Baseline& baseline, const std::stop_token& stop,
                         Race& race) {
    const auto [result, download] = check_entrant(rig, entrant, baseline, stop);
    if (entrant.variant->processor() == Processor::cuda) {
        race.upload_milliseconds = rig.upload_milliseconds();
        race.download_milliseconds = std::min(download, race.download_milliseconds.value_or(download));
    }
    return result;
}

void time_entrants(const Rig& rig, const std::vector<CheckedEntrant>& entrants, CacheState cache, double seconds,
                   const RaceControl& control, Race& race) {
    std::vector<Contender> contenders;
    contenders.reserve(entrants.size() + 1);
    for (const CheckedEntrant& checked : entrants) contenders.push_back(rig.contender(checked.entrant, control.stop));
    contenders.push_back(rig.copy());
    ClockLog clocks(rig.backend());
    const auto runs = sample_in_turns(contenders, cache, seconds, control, [&clocks] { clocks.read(); });
    const double copy = summarize_totals(runs.back()).median;
    for (size_t i = 0; i < entrants.size(); ++i) {
        const auto& [entrant, check] = entrants[i];
        Measurement measurement = summarize_runs(entrant.step, rig.input().info, rig.backend().name(), runs[i]);
        measurement.cache = cache;
        measurement.clocks = clocks.summary();
        measurement.copy_milliseconds = copy;
        measurement.status = check.status;
        measurement.max_difference = check.max_difference;
        measurement.remark = check.remark;
        race.measurements.push_back(std::move(measurement));
    }
}

std::string name_in_race(const Entrant& entrant, const RaceOptions& options) {
    return options.tunings.empty() ? entrant.variant->id : entrant.variant->id + ' ' + format_setup(entrant.step);
}

/// Races the entrants of one processor.
void run_heat(const Rig& rig, const std::vector<Entrant>& entrants, Baseline& baseline, const RaceOptions& options,
              const RaceControl& control, Race& race) {
    constexpr double checking_share = 0.2;
    const bool may_skip = options.variants.empty() || options.skip_refusals;
    std::vector<CheckedEntrant> checked;
    for (const Entrant& entrant : entrants) {
        const double done = static_cast<double>(checked.size()) / static_cast<double>(entrants.size());
        checkpoint(control, checking_share * done, "checking " + name_in_race(entrant, options));
        try {
            checked.push_back({entrant, check_output(rig, entrant, baseline, control.stop, race)});
        } catch (const UsageError& refusal) {
            // Only the launch itself shows whether a kernel fits a shape.
            if (!may_skip) throw;
            race.skipped.push_back({name_in_race(entrant, options), refusal.what()});
        } catch (const KernelFault& fault) {
            race.skipped.push_back({name_in_race(entrant, options), fault.what(), true});
        } catch (const OutOfDeviceMemory& shortage) {
            if (!may_skip) throw;
            race.skipped.push_back({name_in_race(entrant, options), shortage.what()});
        }
    }
    if (checked.empty()) return;
    const double share = (1 - checking_share) / static_cast<double>(options.caches.size());
    double done = checking_share;
    for (const CacheState cache : options.caches) {
        const std::string label = "timing " + std::string(cache_name(cache)) + " runs on the " +
                                  (rig.backend().processor() == Processor::cuda ? "GPU" : "CPU");
        time_entrants(rig, checked, cache, options.seconds, stage_of(control, done, done + share, label), race);
        done += share;
    }
}

}  // namespace

bool Race::has_wrong_result() const {
    return !baseline_fault.empty() || std::ranges::any_of(skipped, &SkippedVariant::has_faulted) ||
           std::ranges::count(measurements, CheckStatus::wrong, &Measurement::status) > 0;
}

struct Racetrack::State {
    State(Backend& backend, const ImageView& source)
        : picture(source),
          device(backend, source),
          host(backend.processor() == Processor::cpu ? backend : *cpu, source) {}

    ImageView picture;
    /// CPU variants race on host memory, and against a host copy, also when there is a GPU.
    std::unique_ptr<Backend> cpu = cpu::open_backend();
    Rig device;
    Rig host;
    Baseline baseline;
};

Racetrack::Racetrack(Backend& backend, const ImageView& picture) : state_(std::make_unique<State>(backend, picture)) {}

Racetrack::~Racetrack() = default;

Race Racetrack::race(const Step& given, const RaceOptions& options, const RaceControl& control) {
    const Step step = bare(given);
    const ImageInfo output = output_info(step, state_->picture.info, options.max_pixels);
    Race race;
    std::vector<Entrant> entrants =
        choose_entrants(state_->device.backend(), state_->picture.info, step, options, race.skipped);
    if (entrants.empty()) return race;

    checkpoint(control, 0, "computing the expected result");
    state_->baseline.compute(state_->picture, step, control.stop);
    race.baseline_fault = state_->baseline.fault();
    skip_slow_reference(entrants, state_->baseline.reference_seconds(), options, race);

    // The processors take no turns with each other: a GPU lowers its clocks while it waits for the CPU.
    double done = 0;
    for (const Processor processor : {Processor::cuda, Processor::cpu}) {
        std::vector<Entrant> heat = entrants;
        std::erase_if(heat, [&](const Entrant& entrant) { return entrant.variant->processor() != processor; });
        if (heat.empty()) continue;
        Rig& rig = processor == Processor::cuda ? state_->device : state_->host;
        rig.prepare(output);
        const double share = static_cast<double>(heat.size()) / static_cast<double>(entrants.size());
        run_heat(rig, heat, state_->baseline, options, stage_of(control, done, done + share, {}), race);
        done += share;
    }
    return race;
}

Race run_race(Backend& backend, const ImageView& picture, const Step& step, const RaceOptions& options,
              const RaceControl& control) {
    return Racetrack(backend, picture).race(step, options, control);
}

}  // namespace warpshop
