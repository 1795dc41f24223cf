#pragma once

#include <cmath>

#include "gpu/core/split_double.h"

/// A tone takes a fraction of full scale in any lane type, or as a WordLevel.
namespace warpshop {

/// A 16-bit level in a kernel. Its fraction as a float would be too coarse where a curve is steep.
struct WordLevel {
    static constexpr float full = 65535;
    float level;
};

template <class Real>
WARPSHOP_HD Real fraction_of(const Real& fraction) {
    return fraction;
}
WARPSHOP_HD float fraction_of(WordLevel word) { return word.level * (1 / WordLevel::full); }

template <class Value>
using RealOf = decltype(fraction_of(std::declval<Value>()));

/// A fraction at which a curve bends, with precise distances to it.
class TonePoint : public SplitDouble {
public:
    TonePoint(double fraction = 0) : SplitDouble(fraction), level_(level_of(fraction)) {}

    using SplitDouble::subtracted_from;
    WARPSHOP_HD float subtracted_from(WordLevel word) const {
        return fraction_of(WordLevel{level_.subtracted_from(word.level)});
    }

private:
    /// A point that is a level's fraction must lie on that level exactly, however the product rounds.
    static double level_of(double fraction) {
        constexpr double full = WordLevel::full;
        const double nearest = std::round(fraction * full);
        return nearest / full == fraction ? nearest : fraction * full;
    }

    SplitDouble level_;
};

}  // namespace warpshop
