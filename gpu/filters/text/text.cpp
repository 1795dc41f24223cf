#include "gpu/filters/text/text.h"

#include "gpu/core/error.h"
#include "gpu/filters/common/declare.h"

namespace warpshop::filters::text {
namespace {

overlay::Lettering lettering_of(const Step& step, const ImageInfo& input) {
    return {step.text("text"), step.text("font"), step.number("size") * std::max(input.width, input.height),
            step.get<Color>("color"), step.text("outline") == "on"};
}

overlay::Placed written(const Step& step, const ImageInfo& input) {
    if (step.text("text").empty()) return {};
    const overlay::Frame frame = frame_of(step, input);
    overlay::Lettering lettering = lettering_of(step, input);
    // Larger words are enlarged from these limits.
    constexpr double most_pixels = 32e6;
    constexpr double longest = 30'000;
    constexpr double largest_font = 8000;
    lettering.pixels *= std::min({1.0, std::sqrt(most_pixels / (frame.size.x * frame.size.y)),
                                  longest / std::max(frame.size.x, frame.size.y), largest_font / lettering.pixels});
    return {overlay::application().write(lettering), frame};
}

template <void (*Put)(const Job&, const overlay::Placed&)>
void run_with(const Job& job) {
    Put(job, written(job.step, job.whole_input()));
}

ImageInfo output(const Step& step, const ImageInfo& input) {
    if (step.text("text").empty()) return input;
    frame_of(step, input);
    return overlay::under_color(step.get<Color>("color"), input);
}

}  // namespace

overlay::Frame frame_of(const Step& step, const ImageInfo& input) try {
    return overlay::Frame::of(step, input, overlay::application().measure(lettering_of(step, input)));
} catch (const UsageError& error) {
    throw UsageError(step.filter->id + ": " + error.what());
}

Filter declare() {
    return {
        .id = "text",
        .label = "Text",
        .help = "Writes a caption on the picture.",
        .group = Group::marks,
        .needs_application = true,
        .keywords = "caption title label words type lettering watermark copyright annotate",
        .parameters = overlay::with_place(
            {"text", "Text", "The words.", ParameterType::text, ""},
            {real_parameter("size", "Size", "The font's, as a fraction of the input's longer side.", {0.04, 0.001, 1}),
             {"color", "Colour", "Of the letters.", ParameterType::color, Color{1, 1, 1}},
             {"font", "Font", "A family and perhaps a style, as in DejaVu Serif Bold.", ParameterType::text, "Sans"},
             choice_parameter("outline", "Outline", "A rim of black or white, which keeps it readable on anything.",
                              {"off", "on"})}),
        .variants =
            {
                reference_variant(run_with<overlay::put_on_plainly>),
                cpu_variant(run_with<overlay::put_on_cpu>, "That of `overlay`, with the words as its picture.",
                            "overlay/overlay.h"),
                tuned_variant(WARPSHOP_KERNEL(run_with<overlay::put_on_gpu>),
                              "That of `overlay`, with the words as its picture.", "overlay/overlay.h"),
            },
        .output = output,
        .needs = same_place,
        .tolerance = overlay::tolerance_of_layers,
    };
}

}  // namespace warpshop::filters::text
