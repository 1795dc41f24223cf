#pragma once

#include <QLocale>
#include <QStringList>

#include "gpu/bench/measurement.h"

namespace warpshop {

/// Nsight Compute's, over all launches of a step.
struct Counters {
    /// From 0 to 1: the busiest part of the memory system, and of the multiprocessors.
    double memory_busy = 0;
    double compute_busy = 0;
    /// Each counts once for a warp.
    double instructions = 0;
    double load_requests = 0;
    double load_sectors = 0;
    double bank_conflicts = 0;
};

/// How two entrants of one race differ, in sentences that state only what was measured.
QStringList explain_times(const Measurement& one, const Measurement& other, const QLocale& locale = QLocale::c());
QStringList explain_counters(const Measurement& one, const Counters& its, const Measurement& other,
                             const Counters& others, const QLocale& locale = QLocale::c());

}  // namespace warpshop
