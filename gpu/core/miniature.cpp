#include "gpu/core/miniature.h"

#include <algorithm>
#include <cmath>

#include "gpu/core/backend.h"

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

}  // namespace warpshop
