#include "gpu/filters/bilateral/bilateral.h"

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::bilateral {
namespace {

void run_reference(const Job& job) {
    const int radius = job.step.integer("radius");
    const double spatial = job.step.number("spatial");
    const double range = job.step.number("range") * job.input.info.full_scale();
    const int colors = job.input.info.is_gray() ? 1 : 3;
    plain::fill(job, [&](int x, int y) {
        const plain::Color center = plain::read(job.input, x, y);
        plain::Mix<> mix;
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx) {
                const plain::Color neighbor = plain::read(job.input, x + dx, y + dy);
                double squares = 0;
                for (int channel = 0; channel < colors; ++channel)
                    squares += std::pow(neighbor[channel] - center[channel], 2);
                mix.add(neighbor,
                        std::exp(-(dx * dx + dy * dy) / (2 * spatial * spatial) - squares / (2 * range * range)));
            }
        }
        return mix.mean();
    });
}

}  // namespace

Filter declare() {
    return {
        .id = "bilateral",
        .label = "Bilateral Smoothing",
        .help = "Smooths noise and keeps edges: neighbours count less the farther they are in place and in colour.",
        .group = Group::detail,
        .takes_scene_light = true,
        .keywords = "denoise noise skin",
        .parameters =
            {
                integer_parameter("radius", "Radius", "How far the square of neighbours reaches.", {4, 1, 16}, "px"),
                real_parameter("spatial", "Spatial", "The sigma of the weights by distance.", {2, 0.1, 16}, "px"),
                real_parameter("range", "Range",
                               "The sigma of the weights by difference in colour, as a fraction of full scale.",
                               {0.1, 0.01, 1}),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu,
                            "Tiles split into float planes, a vector of pixels at a time, with a polynomial for the "
                            "exponential.",
                            "bilateral/cpu.cpp"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "A tile in shared memory, and one hardware exponential for both weights of a neighbour."),
                npp_variant(WARPSHOP_KERNEL(run_npp),
                            "NVIDIA's bilateral filter. It measures the difference in colour another way, so its "
                            "picture is not the same.",
                            other_formula),
            },
        .needs = within_radius,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::bilateral
