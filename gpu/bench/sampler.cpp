#include "gpu/bench/sampler.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "gpu/bench/stopwatch.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

constexpr size_t fewest_samples = 5;
constexpr size_t fewest_samples_to_settle = 20;
constexpr size_t most_samples = 1000;
/// The width of the median's confidence interval, over the median, at which more samples would change no verdict.
constexpr double settled_width = 0.01;
/// A contender whose single runs exceed its budget this many times over ends with the samples that it has.
constexpr double overrun = 4;
constexpr double warm_up_share = 0.1;
constexpr int most_warm_up_runs = 20;
constexpr double seconds_beyond_warming = 2;

/// One contender's runs, and the wall time that they took.
class Series {
public:
    Series(const Contender& contender, double budget) : contender_(&contender), budget_(budget) {}

    /// Loads the kernels, sizes the scratch memory and raises the clocks.
    void warm_up(CacheState cache) {
        const Timing first = run(cache);
        // Too slow to run twice, and far too slow for warming to matter.
        if (spent_ > std::max(overrun * budget_, seconds_beyond_warming)) return runs_.push_back(first);
        for (int i = 1; i < most_warm_up_runs && spent_ < warm_up_share * budget_; ++i) run(cache);
        spent_ = 0;
    }

    void sample(CacheState cache) {
        // Another contender ran last, and left its own data in the cache.
        if (cache == CacheState::hot) run(cache);
        runs_.push_back(run(cache));
    }

    bool has_budget() const {
        return runs_.empty() ||
               (runs_.size() < most_samples && spent_ < budget_ * (runs_.size() < fewest_samples ? overrun : 1));
    }

    bool is_settled() const {
        if (runs_.size() < fewest_samples_to_settle) return false;
        const Statistics time = summarize_totals(runs_);
        return time.median_high - time.median_low <= settled_width * time.median;
    }

    double part_done() const { return has_budget() ? std::min(spent_ / budget_, 1.0) : 1; }
    const std::vector<Timing>& runs() const { return runs_; }

private:
    Timing run(CacheState cache) {
        Timing timing;
        const double elapsed = milliseconds_of([&] {
            contender_->backend->prepare_sample(cache);
            timing = contender_->run();
        });
        spent_ += elapsed / 1000;
        return timing;
    }

    const Contender* contender_;
    double budget_;
    double spent_ = 0;
    std::vector<Timing> runs_;
};

}  // namespace

std::vector<std::vector<Timing>> sample_in_turns(const std::vector<Contender>& contenders, CacheState cache,
                                                 double seconds, const RaceControl& control,
                                                 const std::function<void()>& after_round) {
    std::vector<Series> all_series;
    all_series.reserve(contenders.size());
    std::vector<Series*> active;
    for (const Contender& contender : contenders) {
        checkpoint(control, 0, {});
        Series& series = all_series.emplace_back(contender, seconds);
        series.warm_up(cache);
        if (series.has_budget()) active.push_back(&series);
    }
    // A new order each round, so that no contender always inherits the clocks and caches of the same other one.
    std::minstd_rand order(static_cast<unsigned>(contenders.size()));
    // Settled series go on with the rest: samples from different stretches of time would compare drift, not speed.
    while (!std::all_of(active.begin(), active.end(), std::mem_fn(&Series::is_settled))) {
        std::shuffle(active.begin(), active.end(), order);
        for (Series* series : active) {
            double done = 0;
            for (const Series& other : all_series) done += other.part_done();
            checkpoint(control, done / static_cast<double>(all_series.size()), {});
            series->sample(cache);
        }
        if (after_round) after_round();
        std::erase_if(active, [](const Series* series) { return !series->has_budget(); });
    }
    std::vector<std::vector<Timing>> runs;
    runs.reserve(all_series.size());
    for (const Series& series : all_series) runs.push_back(series.runs());
    return runs;
}

void checkpoint(const RaceControl& control, double done, const std::string& activity) {
    if (control.progress) control.progress(done, activity);
    if (control.stop.stop_requested()) throw Cancelled();
}

RaceControl stage_of(const RaceControl& whole, double begin, double end, const std::string& label) {
    if (!whole.progress) return whole;
    return {whole.stop, [=](double done, const std::string& activity) {
                const char* separator = label.empty() || activity.empty() ? "" : ": ";
                whole.progress(std::lerp(begin, end, done), label + separator + activity);
            }};
}

}  // namespace warpshop
