#pragma once

#include <algorithm>
#include <cfloat>
#include <type_traits>

#include "gpu/core/image_view.h"
#include "gpu/core/lane.h"

namespace warpshop {

/// A constant of a formula that is worked out in doubles for a table, and in floats for each pixel. A GeForce card
/// takes up to 64 times as long over a double, even just to convert one.
class SplitDouble {
public:
    SplitDouble(double value = 0)
        : exact_(value),
          high_(static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX))),
          low_(static_cast<float>(std::clamp<double>(value - high_, -FLT_MAX, FLT_MAX))) {}

    template <class Real>
    WARPSHOP_HD ConstantOf<Real> as() const {
        if constexpr (!std::is_same_v<Real, double>) {
            return high_;
        } else {
            return exact_;
        }
    }

    /// `value` minus this, which keeps its precision where the two are close.
    template <class Real>
    WARPSHOP_HD Real subtracted_from(const Real& value) const {
        return value - high_ - low_;
    }
    WARPSHOP_HD double subtracted_from(double value) const { return value - exact_; }

private:
    double exact_;
    float high_;
    float low_;
};

}  // namespace warpshop
