#pragma once

#include <vector>

namespace warpshop {

/// Of a set of times, in milliseconds.
struct Statistics {
    int samples = 0;
    double median = 0;
    double minimum = 0;
    double p95 = 0;
    /// Standard deviation over mean.
    double noise = 0;
    /// The median's 99% confidence interval, from ranks alone, so that a few stray samples do not widen it.
    double median_low = 0;
    double median_high = 0;
};

Statistics summarize(std::vector<double> milliseconds);

/// Whether `first` beats `second` by more than chance, drift and the timer's resolution explain.
bool clearly_faster(const Statistics& first, const Statistics& second);

}  // namespace warpshop
