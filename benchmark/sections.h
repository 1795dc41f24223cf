#pragma once

#include <functional>

#include "benchmark/report.h"
#include "gpu/engine/engine.h"

namespace warpshop {

struct Settings {
    DeviceChoice device = {};
    /// The JPEG of the `job` section; empty for one that is generated.
    QString photo = {};
    /// Where the `table` or the `ranges` section writes its chart, if anywhere.
    QString chart = {};
    unsigned seed = 1;

    /// Throws Error if the device is the CPU.
    DeviceChoice gpu() const;
    /// Both ends of a range of positive numbers, and `between` points drawn from equal parts of its logarithmic scale.
    std::vector<double> points(double from, double to, int between) const;
};

struct BenchmarkSection {
    QString name;
    /// Throws Error if it cannot run here. Null if another program has it.
    std::function<void(const Settings&, Report&)> run;
    /// What follows `warpshop-benchmark-` in that program's name.
    QString program = {};
};

/// Reads the application's arguments, runs the sections that they choose, and returns the exit status:
/// 0 if every row holds, 1 if one does not or a section could not run, 2 for wrong usage.
int run_sections(const std::vector<BenchmarkSection>& sections);

}  // namespace warpshop
