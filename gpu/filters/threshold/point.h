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

/// `level` is a fraction of full scale.
Cut cut_at(double level, const ImageInfo& input);
bool finds_its_level(const Step& step);
/// The step's own, or else Otsu's: from the job's survey, or from its input if it has none. `on_host` gives a picture.
double level_for(const Job& job, const std::function<ImageView(const ImageView&)>& on_host);
void run_tuned(const Job& job);

}  // namespace warpshop::filters::threshold
