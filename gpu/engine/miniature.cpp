#include "gpu/engine/miniature.h"

#include <algorithm>
#include <cmath>

#include "gpu/core/filter.h"

namespace warpshop {

Step miniature(const Step& step, double factor) {
    Step scaled = with_variant(step, "auto");
    for (const Parameter& parameter : step.filter->parameters) {
        if (parameter.unit != "px") continue;
        const double length = step.number(parameter.id);
        double value = length * factor;
        if (parameter.type == ParameterType::integer) value = std::round(value);
        // A default of 0 may stand for "all" or "automatic", which a short length must not turn into.
        if (length > 0 && parameter.default_value == Value(0.0)) value = std::max(value, 1.0);
        scaled.set(parameter.id, std::clamp(value, parameter.min, parameter.max));
    }
    return scaled;
}

Step step_for_patch(const Step& step, const ImageInfo& picture, double factor) {
    // A radius sets the cost of a pixel, so it stays; a size or a position must shrink with the picture.
    const ImageInfo output = output_info(step, picture);
    const bool keeps_size = output.width == picture.width && output.height == picture.height;
    return keeps_size && step.filter->halo != nullptr ? with_variant(step, "auto") : miniature(step, factor);
}

}  // namespace warpshop
