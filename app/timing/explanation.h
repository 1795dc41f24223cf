#pragma once

#include <QLocale>

#include "app/timing/bottleneck.h"

/// Why an entrant of a race takes the time that it does, in sentences that claim only what was measured.
namespace warpshop {

QString compare_speeds(const Measurement& one, const Measurement& other, const QLocale& locale = QLocale::c());

/// Lines: what limits it, what to try, and then each figure beside its ideal.
QString explain(const Measurement& measurement, const std::optional<Counters>& counters,
                const QLocale& locale = QLocale::c());

}  // namespace warpshop
