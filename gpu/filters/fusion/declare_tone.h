#pragma once

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"

namespace warpshop::filters::fusion {

/// Completes the declaration of a filter that maps each colour by one curve. Neither lambda may capture anything.
/// `Plainly` gives the reference's result for a step and a fraction of full scale, and `Make` gives a step's formula.
template <class Plainly, class Make>
Filter declare_tone(Plainly /*plainly*/, Make /*formula*/, Filter filter) {
    filter.variants = variants_of_formula([](const Job& job) {
        plain::map_colors(job, [&job](int /*channel*/, double c) { return Plainly()(job.step, c); });
    });
    filter.formula = [](const Step& step, const ImageInfo& /*input*/) { return PointFormula{Make()(step)}; };
    filter.tolerance = one_level;
    return filter;
}

}  // namespace warpshop::filters::fusion
