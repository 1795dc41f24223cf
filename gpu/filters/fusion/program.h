#pragma once

#include "gpu/filters/fusion/fusion.h"

namespace warpshop::filters::fusion {

/// What a formula's levels mean. A full scale of 1 is that of floats; any other is an integer's.
struct Scales {
    float input;
    float output;
    /// The input's three colours are alike.
    bool is_gray;
    bool makes_gray = false;
};

struct Operation {
    AnyFormula formula;
    Scales scales;
};

/// Operations on the colours that follow each other.
struct Segment {
    std::vector<Operation> operations;
    /// If not 0, the input has so many levels, and the operations are to be worked out once for each.
    int table_levels = 0;
};

struct Program {
    std::vector<Segment> colors;
    /// Only a change of depth touches alpha, so each of these is Linear.
    std::vector<Operation> alpha;
};

Program compile(const Stages& stages, Processor processor);
bool stays_gray(const Stages& stages);
/// The segment's result for one level of one channel.
float table_entry(const Segment& segment, int channel, int level);

/// For a formula of each channel alone, before rounding.
template <class Real, class Formula>
WARPSHOP_HD float map_level(const Formula& formula, const Scales& scales, int channel, float level) {
    // A tone in floats is of a float picture: integers are tabulated in doubles.
    if constexpr (!IsTone<Formula> || std::is_same_v<Real, float>) {
        return formula(channel, level);
    } else {
        return static_cast<float>(formula(channel, static_cast<Real>(level) / scales.input) * scales.input);
    }
}

/// As a picture of that full scale would hold it.
WARPSHOP_HD float rounded_level(float level, float full) {
    return full == 1 ? level : fminf(static_cast<float>(to_sample<uint16_t>(level)), full);
}

}  // namespace warpshop::filters::fusion
