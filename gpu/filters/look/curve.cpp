#include "gpu/filters/look/curve.h"

#include <algorithm>

namespace warpshop::filters::look {
namespace {

/// A Bézier curve only comes near its control points, so each is moved by what the curve misses there.
Look look_like(double (*wanted)(double)) {
    Look look;
    look.curve.back() = 1;
    for (int round = 0; round < 40; ++round) {
        const Curve<double> curve(look);
        for (int index = 1; index < Look::degree; ++index) {
            const double light = Look::middle * index / (Look::degree - index);
            constexpr double least_rise = 0.003;
            look.curve[index] = std::clamp(look.curve[index] + wanted(light) - curve(light),
                                           look.curve[index - 1] + least_rise, 1 - least_rise * (Look::degree - index));
        }
    }
    return look;
}

}  // namespace

const Look& standard_look() {
    static const Look look =
        look_like([](double x) { return std::pow(x, 1.25) / std::sqrt(std::pow(x, 2.5) + 0.411); });
    return look;
}

const Look& rolled_off_look() {
    static const Look look = look_like([](double x) { return x < 0.5 ? x : 1 - 0.25 / x; });
    return look;
}

}  // namespace warpshop::filters::look
