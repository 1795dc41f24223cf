#pragma once

#include "gpu/core/tone_point.h"

namespace warpshop {

/// What a point filter's formula takes and gives. Its `point.h` declares such structs, each with its `kind`, and lists
/// them as `Formulas`.
enum class PointKind {
    /// `(channel, value)`: one channel's fraction of full scale. Tones are slow enough to tabulate for integers.
    tone,
    /// `(channel, level)`: one channel's level.
    level,
    /// `(channel, red, green, blue)` gives one channel's level, and `(gray)` a gray one.
    mixer
};

template <class... Formula>
struct FormulaList {};

}  // namespace warpshop
