#include "app/document/white_balance.h"

#include <algorithm>

#include "app/document/document.h"
#include "app/document/parameter_scale.h"
#include "gpu/core/error.h"
#include "gpu/core/pixel_difference.h"
#include "gpu/core/tone_curve.h"
#include "gpu/filters/registry.h"

namespace warpshop {

int white_balance_step(const Document& document) {
    const auto is_global_exposure = [](const Step& step) {
        return step.filter->id == "exposure" && !step.is_blended();
    };
    return static_cast<int>(std::ranges::find_if(document.steps(), is_global_exposure) - document.steps().begin());
}

void balance_white(Document& document, const ImageView& samples) {
    std::array<double, 3> light{};
    for (int y = 0; y < samples.info.height; ++y) {
        for (int x = 0; x < samples.info.width; ++x) {
            const Levels pixel = read_levels(samples, x, y);
            for (int c = 0; c < 3; ++c)
                light[c] += pixel.c[3] *
                            to_light(1.0 * pixel.c[c] / samples.info.full_scale(), samples.info.colors.working_gamma());
        }
    }
    if (!std::ranges::all_of(light, [](double sum) { return sum > 0 && std::isfinite(sum); })) {
        throw UsageError(
            Document::tr("That area lacks a colour altogether. Pick something gray or white.").toStdString());
    }
    std::vector<Step> steps = document.steps();
    const int index = white_balance_step(document);
    if (index == document.step_count()) steps.emplace_back(find_filter("exposure"));
    Step& step = steps[index];
    const auto set = [&step](const char* id, double value) {
        const Parameter& parameter = *find_parameter(*step.filter, id);
        step.set(id, std::clamp(ParameterScale(parameter).rounded(value), parameter.min, parameter.max));
    };
    const auto [red, green, blue] = light;
    set("temperature", std::log2(blue / red));
    set("tint", std::log2(green * green / (red * blue)));
    step.enabled = true;
    document.edit(std::move(steps), index, Document::tr("White balance"));
}

}  // namespace warpshop
