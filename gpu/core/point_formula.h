#pragma once

#include "gpu/core/look_up_table.h"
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
    mixer,
    /// `(levels)` changes a pixel's three levels, where they share most of the work. It is not called where the result
    /// is gray. If it reads large tables, `tables()` lists them.
    pixel,
    /// `(x, y)`: a factor on the colours of the pixel in that column and row of the whole picture.
    shade
};

template <class... Formula>
struct FormulaList {};

}  // namespace warpshop
