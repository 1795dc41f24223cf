#pragma once

#include "gpu/core/capture.h"

namespace warpshop::filters::look {

/// A Look's curve, ready to be worked out. With r = x / middle, it is a polynomial in r over (1 + r) ^ degree.
template <class Constant>
struct Curve {
    Constant terms[Look::degree + 1];

    explicit Curve(const Look& look) : terms() {
        double ways = 1;
        for (int index = 0; index <= Look::degree; ++index) {
            terms[index] = static_cast<Constant>(look.curve[index] * ways);
            ways *= static_cast<double>(Look::degree - index) / (index + 1);
        }
    }

    /// Below 0 it goes on straight, so that a colour beyond the gamut is kept.
    template <class Real>
    WARPSHOP_HD Real operator()(const Real& light) const {
        static_assert(Look::degree == 15);
        // Beyond this a float would overflow, and the curve is all but level.
        constexpr Constant largest = 128;
        const Real ratio = light * static_cast<Constant>(1 / Look::middle);
        const Real r = select(ratio > 0, select(ratio < largest, ratio, largest), Constant{0});
        Real sum = terms[Look::degree];
        WARPSHOP_UNROLL
        for (int index = Look::degree - 1; index >= 0; --index) sum = sum * r + terms[index];
        const Real cube = (1 + r) * (1 + r) * (1 + r);
        return select(ratio < 0, ratio * terms[1], sum / (cube * cube * (cube * cube) * cube));
    }
};

/// It keeps middle gray, adds contrast around it, and rolls off towards white.
const Look& standard_look();
/// For an HDR photograph, which has its contrast already: it keeps what is below half of white, and rolls off the rest.
const Look& rolled_off_look();

}  // namespace warpshop::filters::look
