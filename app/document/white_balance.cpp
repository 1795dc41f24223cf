#include "app/document/white_balance.h"

#include <algorithm>

#include "app/document/document.h"
#include "app/document/parameter_scale.h"
#include "app/document/photo_steps.h"
#include "gpu/core/error.h"
#include "gpu/core/pixel_difference.h"
#include "gpu/core/tone_curve.h"
#include "gpu/filters/develop/white.h"
#include "gpu/filters/registry.h"

namespace warpshop {

namespace {

bool is_of_a_sensor(const Document& document) {
    return document.step_count() > 0 && document.steps()[0].capture.sensor() != nullptr;
}

}  // namespace

Step with_development_value(Step step, std::string_view id, const Value& value) {
    const bool is_reset = id == "kelvin" && value == Value(0.0);
    if (id == "white" ? value == Value("custom") : (id == "kelvin" || id == "tint") && !is_reset) {
        step = filters::develop::with_white_stated(std::move(step));
    } else if (id == "white" || is_reset) {
        for (const char* part : {"white", "kelvin", "tint"}) step.set(part, Step(step.filter).value(part));
    }
    step.set(id, value);
    return step;
}

int white_balance_step(const Document& document) {
    if (is_of_a_sensor(document)) return 1;
    const int index = panel_step(document.steps(), "exposure");
    return index >= 0 ? index : document.step_count();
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
    if (is_of_a_sensor(document))
        return document.replace_step(0, filters::develop::with_gray_at(document.steps()[0], light),
                                     Document::tr("White balance"));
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
