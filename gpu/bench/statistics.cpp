#include "gpu/bench/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpshop {
namespace {

constexpr double normal_quantile_99 = 2.576;
/// Even the extremes of fewer samples say so little about the median that only a wide gap counts.
constexpr int fewest_samples_for_interval = 5;
constexpr double wide_gap = 4;
/// Clocks and memory placement move a median by about this much between runs, however many samples it has.
constexpr double drift = 0.02;
/// CUDA events resolve about half a microsecond, and a time takes two of them.
constexpr double resolution_milliseconds = 0.001;

double quantile_of_sorted(const std::vector<double>& sorted, double fraction) {
    const double position = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<size_t>(position);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], position - std::floor(position));
}

}  // namespace

Statistics summarize(std::vector<double> milliseconds) {
    if (milliseconds.empty()) return {};
    std::sort(milliseconds.begin(), milliseconds.end());
    const auto count = static_cast<double>(milliseconds.size());
    const double mean = std::accumulate(milliseconds.begin(), milliseconds.end(), 0.0) / count;
    double squares = 0;
    for (const double time : milliseconds) squares += (time - mean) * (time - mean);
    // The number of samples below the true median is binomial, with a deviation of sqrt(count) / 2.
    const auto low_rank = static_cast<size_t>(std::max(0.0, (count - 1 - normal_quantile_99 * std::sqrt(count)) / 2));
    return {.samples = static_cast<int>(milliseconds.size()),
            .median = quantile_of_sorted(milliseconds, 0.5),
            .minimum = milliseconds.front(),
            .p95 = quantile_of_sorted(milliseconds, 0.95),
            .noise = count > 1 && mean > 0 ? std::sqrt(squares / (count - 1)) / mean : 0,
            .median_low = milliseconds[low_rank],
            .median_high = milliseconds[milliseconds.size() - 1 - low_rank]};
}

bool clearly_faster(const Statistics& first, const Statistics& second) {
    const int samples = std::min(first.samples, second.samples);
    const double margin = samples < fewest_samples_for_interval ? wide_gap : 1 + drift;
    return samples > 0 && first.median_high * margin + resolution_milliseconds < second.median_low;
}

}  // namespace warpshop
