#pragma once

#include "benchmark/sections.h"
#include "gpu/bench/race.h"

namespace warpshop {

enum class Rivals { none, npp, all };

/// Races steps on noise, and keeps the last picture on the device.
class KernelBench {
public:
    explicit KernelBench(const Settings& settings);

    QString device() const { return QString::fromStdString(backend_->name()); }
    Race race(const Step& step, const ImageInfo& info, Rivals rivals);

private:
    std::unique_ptr<Backend> backend_;
    Image noise_;
    std::unique_ptr<Racetrack> track_;
};

/// Null if the variant did not run.
const Measurement* find_measurement(const Race& race, std::string_view variant);
/// The row of `tuned`, in device copies.
Row tuned_row(const QString& name, double target, const Race& race);

}  // namespace warpshop
