#include "app/batch/treatment.h"

#include "gpu/core/error.h"
#include "gpu/engine/forecast.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {

EngineOptions soonest_engine(const Treatment& treatment, const ImageInfo& source, size_t pictures,
                             const std::stop_token& stop) {
    EngineOptions options = treatment.engine;
    if (options.device.kind != DeviceChoice::Kind::automatic) return options;
    if (cpu_is_sooner(source, treatment.stack, pictures, stop)) options.device.kind = DeviceChoice::Kind::cpu;
    return options;
}

void require_variants(const std::vector<Step>& steps, const Engine& engine) {
    for (const Step& step : steps) {
        if (!step.enabled || step.variant == "auto") continue;
        const std::string reason = unavailable_reason(find_variant(*step.filter, step.variant), engine.processor());
        if (!reason.empty()) {
            throw DeviceError(step.filter->id + ": variant " + step.variant + " cannot run: " + reason);
        }
    }
}

}  // namespace warpshop
