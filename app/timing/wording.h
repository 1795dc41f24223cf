#pragma once

#include <QLocale>

#include "gpu/bench/verdict.h"

/// The words and figures that the window and the command line share.
namespace warpshop {

/// Three significant digits or more, never with an exponent.
QString figure_text(double value, const QLocale& locale = QLocale::c());
/// With the unit that suits it, such as `41.2 µs` or `1.30 s`.
QString time_text(double milliseconds, const QLocale& locale = QLocale::c());
/// Such as `5472 × 3648 rgba8`.
QString picture_text(const ImageInfo& info);
/// Whether a user's file has been changed since this version of it ran.
bool is_outdated(const Measurement& measurement);
/// The variant, with its constants, and marked if it is outdated.
QString entrant_name(const Measurement& measurement);
/// The best launch shape or constants by `judge_setups`. Empty if none was right.
QString best_setup_text(const Verdict& verdict, const QLocale& locale = QLocale::c());
/// Who won and by how much, or that there is no clear difference. Empty without two checked variants.
QString verdict_text(const Race& race, CacheState cache, const QLocale& locale = QLocale::c());
/// Empty where no clocks were read.
QString clocks_text(const Race& race);
bool was_throttled(const Race& race);
/// Empty for a race on the CPU.
QString transfer_text(const Race& race, const QLocale& locale = QLocale::c());

}  // namespace warpshop
