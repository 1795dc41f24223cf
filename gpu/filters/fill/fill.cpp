#include "gpu/filters/fill/fill.h"

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/overlay/layer.h"

namespace warpshop::filters::fill {
namespace {

void run_reference(const Job& job) {
    const double full = job.input.info.full_scale();
    const std::array<double, 3> color = stored_color(job);
    plain::fill(job, [&](int /*x*/, int /*y*/) {
        return plain::Color{color[0] * full, color[1] * full, color[2] * full, full};
    });
}

ImageInfo output(const Step& step, const ImageInfo& input) {
    return overlay::under_color(step.get<Color>("color"), input);
}

void run_cpu(const Job& job) { run(CpuRunner(job), job); }

}  // namespace

Filter declare() {
    return {
        .id = "fill",
        .label = "Fill",
        .help = "Paints the picture in one colour. With a mask, it hides a part for good.",
        .group = Group::retouch,
        .keywords = "redact hide cover censor black out solid paint",
        .hiding = Hiding::covers,
        .parameters = {{"color", "Colour", "What to paint with.", ParameterType::color, Color{}}, brush_parameter()},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "The passes of `tuned`, in bands of rows on all threads.", "fill/fill.h"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned), "A thread a pixel, with one coalesced store.", "fill/fill.h"),
            },
        .output = output,
        .needs = same_place,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::fill
