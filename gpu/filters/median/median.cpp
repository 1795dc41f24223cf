#include "gpu/filters/median/median.h"

#include <algorithm>
#include <compare>

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::median {
namespace {

void run_reference(const Job& job) {
    const int radius = job.step.integer("radius");
    plain::fill(job, [&](int x, int y) {
        std::vector<plain::Color> square;
        for (int j = y - radius; j <= y + radius; ++j) {
            for (int i = x - radius; i <= x + radius; ++i) square.push_back(plain::read(job.input, i, j));
        }
        plain::Color color{};
        const auto middle = square.begin() + std::ssize(square) / 2;
        for (int channel = 0; channel <= plain::alpha; ++channel) {
            std::nth_element(square.begin(), middle, square.end(), [&](const plain::Color& a, const plain::Color& b) {
                return std::strong_order(a[channel], b[channel]) < 0;
            });
            color[channel] = (*middle)[channel];
        }
        return color;
    });
}

std::string npp_refusal(const Step& step, const ImageInfo& input) {
    // Seen with NPP 13.0.1, under compute-sanitizer.
    if (step.integer("radius") == 7) return "at radius 7 it writes past the working memory that it asks for";
    return unless_opaque_8_bit(step, input);
}

}  // namespace

Filter declare() {
    return {
        .id = "median",
        .label = "Median",
        .help =
            "Removes specks and keeps edges: each channel, alpha too, takes the middle value of the square around it.",
        .group = Group::detail,
        .takes_scene_light = true,
        .keywords = "hot pixels dead denoise noise speckle dust",
        .hiding = Hiding::blurs,
        .parameters = {integer_parameter("radius", "Radius", "How far the square reaches from its centre.", {1, 1, 7},
                                         "px")},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu,
                            "A network of vector minima and maxima over columns that are sorted once and shared "
                            "between neighbours.",
                            "median/cpu.cpp"),
                tuned_variant(
                    WARPSHOP_KERNEL(run_tuned),
                    "Selects the middle value without sorting the square, sharing work between neighbouring pixels."),
                npp_variant(WARPSHOP_KERNEL(run_npp), "NVIDIA's median filter. The result is the same.", exact,
                            npp_refusal),
            },
        .needs = within_radius,
    };
}

}  // namespace warpshop::filters::median
