#pragma once

#include "gpu/filters/grayscale/point.h"

namespace warpshop::filters::threshold {

struct Cut {
    static constexpr PointKind kind = PointKind::mixer;
    grayscale::LevelLuma luma;
    /// The lowest level that turns white.
    float level;
    float white;

    template <class Real>
    WARPSHOP_HD Real operator()(const Real& gray) const {
        return select(gray >= level, white, 0);
    }
    template <class Real>
    WARPSHOP_HD Real operator()(int channel, const Real& red, const Real& green, const Real& blue) const {
        return (*this)(luma(channel, red, green, blue));
    }
};

using Formulas = FormulaList<Cut>;

Cut cut_of(const Step& step, const ImageInfo& input);
void run_tuned(const Job& job);

}  // namespace warpshop::filters::threshold
