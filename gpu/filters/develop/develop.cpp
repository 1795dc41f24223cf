#include "gpu/filters/develop/develop.h"

#include "gpu/core/error.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/denoise/known_noise.h"
#include "gpu/filters/develop/sensor.h"
#include "gpu/filters/develop/white.h"

namespace warpshop::filters::develop {
namespace {

ImageInfo output(const Step& step, const ImageInfo& input) {
    if (step.capture.sensor() == nullptr) return input;
    if (const double kelvin = step.number("kelvin"); kelvin != 0 && kelvin < lowest_kelvin)
        throw UsageError("develop: kelvin is 0, for the white as it was shot, or at least " +
                         format_value(lowest_kelvin));
    const Rect frame = frame_of(step, input);
    return {frame.width(), frame.height(), PixelFormat::rgba32f};
}

Warp warp(const Step& step, const ImageInfo& input) {
    const Rect frame = frame_of(step, input);
    return Affine::shift(frame.left, frame.top);
}

std::optional<Part> needs(const Step& step, const ImageInfo& input, const Rect& wanted) {
    if (step.capture.sensor() == nullptr) return Part{wanted, wanted};
    return Part{warp(step, input).bounds_of(wanted).grown(margin + 2).within(input), wanted};
}

/// A new white or strength of denoising finds the demosaiced picture in the cache.
std::vector<Step> parts(const Step& step, const ImageInfo& input) {
    const Sensor* sensor = step.capture.sensor();
    if (sensor == nullptr) return {};
    output(step, input);
    std::vector<Step> steps{step};
    steps[0].values = Step(step.filter).values;
    for (const char* id : {"sharpen", "frame"}) steps[0].set(id, step.value(id));

    // A demosaic spreads a site's noise over its neighbours, and the balance makes red's and blue's stronger.
    const auto [red, green, blue] = sensor->shot_neutral;
    const double spread = sensor->period == 1 ? 1 / red + 1 / green + 1 / blue : 4 / red + 2 / green + 4 / blue;
    const double noise = step.number("denoise") * sensor->noise * std::sqrt(sensor->is_monochrome ? 3 : spread / 3);
    // Fine grain looks better than smooth skin, so the brightness keeps more of its noise than the colours do.
    if (noise > 0 && is_full_size(*sensor, input)) steps.push_back(denoise::of_known_noise(0.55 * noise, noise));
    steps.push_back(balancing(step));
    return steps;
}

std::string unless_mosaic(const Step& step, const ImageInfo& input) {
    const Sensor* sensor = step.capture.sensor();
    return sensor != nullptr && sensor->period > 1 && input.is_gray() ? "" : "it takes only a RAW's mosaic";
}

constexpr const char* sensor_members =
    "struct { int width, height, period; unsigned char pattern[6][6]; float black, factors[3], limits[3], lift; "
    "int left, top; } sensor;";

std::vector<std::byte> sensor_values(const Step& step, const ImageInfo& input) {
    const Rect frame = frame_of(step, input);
    const struct {
        Sites sites;
        int left;
        int top;
    } sensor{sites_of(*step.capture.sensor(), input), frame.left, frame.top};
    const auto bytes = std::as_bytes(std::span(&sensor, 1));
    return {bytes.begin(), bytes.end()};
}

Tolerance tolerance(const Step& /*step*/, const ImageInfo& /*input*/) { return {.of_floats = 2.5e-4}; }

}  // namespace

Filter declare() {
    return {
        .id = "develop",
        .label = "Develop",
        .help = "Turns a RAW's sensor data into a picture. Other pictures stay as they are.",
        .group = Group::color,
        .takes_scene_light = true,
        .is_given = true,
        .keywords = "raw demosaic white balance temperature noise",
        .parameters =
            {
                choice_parameter(
                    "white", "White", "The light that the picture was taken in, unless a temperature is set.",
                    {"as-shot", "auto", "daylight", "cloudy", "shade", "tungsten", "fluorescent", "flash", "custom"}),
                integer_parameter("kelvin", "Temperature",
                                  "Of that light; more makes the picture warmer. 0 follows White.",
                                  {0, 0, highest_kelvin}, "K"),
                real_parameter("tint", "Tint", "Above 0 makes the picture more magenta, below 0 greener.",
                               {0, -strongest_tint, strongest_tint}),
                real_parameter("denoise", "Denoise", "1 suits the noise that is measured; 0 is off.", {1, 0, 3}),
                real_parameter("sharpen", "Sharpen", "1 is as much as that noise allows; 0 is off.", {1, 0, 3}),
                choice_parameter("frame", "Frame", "What the camera shows, or all that its sensor recorded.",
                                 {"camera", "sensor"}),
            },
        .variants =
            {
                {"reference", reference_variant(run_reference).help, Role::reference, run_reference,
                 "develop/reference.cpp"},
                cpu_variant(run_cpu, "The passes of `tuned`, a tile at a time on all threads.", "develop/cpu.cpp"),
                {.id = "bilinear",
                 .help = "The textbook demosaic: each colour is the mean of its neighbours. Its picture is worse.",
                 .role = Role::textbook,
                 .run = WARPSHOP_KERNEL(run_bilinear),
                 .refusal = unless_mosaic,
                 .tolerance = other_formula},
                tuned_variant(WARPSHOP_KERNEL(run_tuned), "A thread a quad of sites, in ten passes over planes.",
                              "develop/bayer.h"),
            },
        .output = output,
        .warp = warp,
        .parts = parts,
        .needs = needs,
        .tolerance = tolerance,
        .for_users = {unless_mosaic, sensor_members, sensor_values},
    };
}

}  // namespace warpshop::filters::develop
