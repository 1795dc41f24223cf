#include "gpu/bench/measurement.h"

namespace warpshop {

double Measurement::gigabytes_per_second() const {
    return time.median > 0 ? static_cast<double>(input.bytes() + output.bytes()) / time.median / 1e6 : 0;
}

double Measurement::megapixels_per_second() const {
    return time.median > 0 ? static_cast<double>(input.pixels()) / time.median / 1e3 : 0;
}

std::optional<double> Measurement::times_copy() const {
    if (copy_milliseconds <= 0) return std::nullopt;
    return time.median / copy_milliseconds;
}

Statistics summarize_totals(const std::vector<Timing>& runs) {
    std::vector<double> totals;
    totals.reserve(runs.size());
    for (const Timing& run : runs) totals.push_back(run.milliseconds);
    return summarize(std::move(totals));
}

Measurement summarize_runs(const Step& step, const ImageInfo& input, const std::string& device,
                           const std::vector<Timing>& runs) {
    const Timing& last = runs.back();
    Measurement result{.step = step,
                       .input = input,
                       .output = output_info(step, input),
                       .processor = last.processor,
                       .device = last.processor == Processor::cuda ? device : "CPU"};
    std::vector<std::vector<double>> by_launch(last.launches.size());
    for (const Timing& run : runs) {
        if (run.launches.size() != by_launch.size()) continue;
        for (size_t i = 0; i < by_launch.size(); ++i) by_launch[i].push_back(run.launches[i].milliseconds);
    }
    result.time = summarize_totals(runs);
    for (size_t i = 0; i < by_launch.size(); ++i) {
        result.launches.push_back({last.launches[i], summarize(std::move(by_launch[i]))});
    }
    return result;
}

std::string_view status_name(CheckStatus status) {
    if (status == CheckStatus::unchecked) return "unchecked";
    return status == CheckStatus::ok ? "ok" : "wrong";
}

std::string_view cache_name(std::optional<CacheState> cache) {
    if (!cache) return "live";
    return *cache == CacheState::cold ? "cold" : "hot";
}

}  // namespace warpshop
