#pragma once

#include <QByteArray>
#include <QString>

#include "gpu/bench/measurement.h"

namespace warpshop {

struct TimingRow {
    /// The picture's file name.
    QString image;
    Measurement measurement;
    /// The pass's name, if it is not the measured step's filter alone.
    std::string pass = {};
    std::vector<Step> fused_steps = {};
};

enum class LaunchRows { omit, include };

/// RFC 4180 in UTF-8, the same bytes in every locale.
QByteArray timing_csv(const std::vector<TimingRow>& rows, LaunchRows launch_rows);

}  // namespace warpshop
