#include "gpu/filters/look/look.h"

#include <algorithm>

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/registry.h"

namespace warpshop::filters::look {
namespace {

/// By de Casteljau's method.
double plain_curve(const Look& look, double light) {
    if (light < 0) return light / Look::middle * Look::degree * look.curve[1];
    light = std::min(light, 128 * Look::middle);
    auto points = look.curve;
    for (size_t count = Look::degree; count > 0; --count) {
        for (size_t index = 0; index < count; ++index)
            points[index] = std::lerp(points[index], points[index + 1], light / (light + Look::middle));
    }
    return points[0];
}

void run_reference(const Job& job) {
    const Look* look = look_of(job.step);
    const double full = job.input.info.full_scale();
    const float gamma = job.input.info.colors.gamma;
    plain::fill(job, [&](int x, int y) {
        plain::Color color = plain::read(job.input, x, y);
        if (look == nullptr) return color;
        Triple light{};
        for (size_t c = 0; c < 3; ++c)
            light[c] = std::isnan(color[c]) ? -1e6 : std::clamp(to_light(color[c] / full, gamma), -1e6, 1e6);
        light = look->before * light;
        for (double& part : light) part = plain_curve(*look, part);
        light = look->after * light;
        for (size_t c = 0; c < 3; ++c) color[c] = full * to_stored(light[c], gamma);
        return color;
    });
}

void run_cpu(const Job& job) { run(CpuRunner(job), job); }

std::vector<Step> parts(const Step& step, const ImageInfo& /*input*/) {
    if (look_of(step) != nullptr) return {step};
    if (!step.capture.facts || step.capture.facts->plain_stops == 0) return {};
    Step exposure(find_filter("exposure"));
    exposure.set("stops", step.capture.facts->plain_stops);
    return {exposure};
}

}  // namespace

Filter declare() {
    return {
        .id = "look",
        .label = "Look",
        .help = "Gives a RAW or an HDR photograph its contrast and colours, and rolls its highlights off.",
        .group = Group::light,
        .is_given = true,
        .keywords = "raw hdr tone mapping base curve camera profile",
        .parameters = {choice_parameter("curve", "Curve", "Like the camera's own picture, the same for all, or none.",
                                        {"camera", "standard", "none"})},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "The passes of `tuned`, in bands of rows on all threads.", "look/look.h"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned), "A thread a pixel, with one coalesced load and store.",
                              "look/look.h"),
            },
        .parts = parts,
        .needs = same_place,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::look
