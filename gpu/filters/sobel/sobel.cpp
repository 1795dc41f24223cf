#include "gpu/filters/sobel/sobel.h"

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::sobel {
namespace {

void run_reference(const Job& job) {
    const Depth depth = job.input.info.depth();
    const auto scale = static_cast<float>(job.step.number("scale"));
    const bool by_luma = job.step.choice<Color>("color") == Color::luma;
    plain::fill(job, [&](int x, int y) {
        plain::Color across{};
        plain::Color down{};
        for (int dy = -1; dy <= 1; ++dy) {
            for (int dx = -1; dx <= 1; ++dx) {
                plain::Color neighbor = plain::read(job.input, x + dx, y + dy);
                if (by_luma) neighbor.fill(plain::luma(neighbor, depth));
                for (int channel = 0; channel < plain::alpha; ++channel) {
                    across[channel] += dx * (2 - std::abs(dy)) * neighbor[channel];
                    down[channel] += dy * (2 - std::abs(dx)) * neighbor[channel];
                }
            }
        }
        plain::Color color = plain::read(job.input, x, y);
        for (int channel = 0; channel < plain::alpha; ++channel) {
            const float product = scale * static_cast<float>(std::abs(across[channel]) + std::abs(down[channel]));
            color[channel] = depth == Depth::f32 ? product : std::floor(product);
        }
        return color;
    });
}

ImageInfo output(const Step& step, const ImageInfo& input) {
    return step.choice<Color>("color") == Color::luma ? as_gray_if_opaque(input) : input;
}

std::optional<Part> needs(const Step& /*step*/, const ImageInfo& input, const Rect& wanted) {
    return with_margin(wanted, 1, input);
}

std::string texture_refusal(const Step& /*step*/, const ImageInfo& input) {
    return input.width > 65000 || input.height > 65000 ? "a texture takes no side over 65000 pixels" : "";
}

std::string npp_refusal(const Step& step, const ImageInfo& input) {
    return output(step, input).is_gray() ? unless_opaque_8_bit(step, input) : "it gives only opaque gray results";
}

}  // namespace

Filter declare() {
    return {
        .id = "sobel",
        .label = "Sobel Edges",
        .help = "Shows edges as bright lines: the scaled sum of the absolute horizontal and vertical 3x3 gradients.",
        .group = Group::detail,
        .keywords = "edges outline gradient",
        .parameters =
            {
                real_parameter("scale", "Scale", "How bright the edges are.", {1, 0, 16}),
                choice_parameter("color", "Colour", "Find edges in the brightness, or in each channel apart.",
                                 {"luma", "channels"}),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu,
                            "Bands of rows on all threads; both gradients come from vector loads of three rows.",
                            "sobel/cpu.cpp"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "Each thread makes a patch of pixels from wide loads, and keeps the rows that they share "
                              "in registers."),
                textbook_variant("naive", WARPSHOP_KERNEL(run_naive),
                                 "A thread a pixel, with nine loads from global memory."),
                textbook_variant(
                    "texture", WARPSHOP_KERNEL(run_texture),
                    "A block a row, with nine texture fetches a pixel; the texture unit clamps at the border.",
                    {.takes_blocks = true, .refusal = texture_refusal}),
                textbook_variant("shared", WARPSHOP_KERNEL(run_shared),
                                 "A block loads a tile and its halo into shared memory, and each thread makes four "
                                 "pixels. The tile's width is chosen at run time."),
                textbook_variant(
                    "shared-fixed", WARPSHOP_KERNEL(run_shared_fixed),
                    "As shared, but the tile's width is a compile-time constant, which simplifies the indexing.",
                    {.source = "sobel/shared.cu"}),
                npp_variant(
                    WARPSHOP_KERNEL(run_npp),
                    "NVIDIA's two Sobel gradients as 16-bit pictures, then their scaled sum. The result is the same.",
                    exact, npp_refusal),
            },
        .output = output,
        .needs = needs,
    };
}

}  // namespace warpshop::filters::sobel
