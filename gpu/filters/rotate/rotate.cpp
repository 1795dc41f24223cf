#include "gpu/filters/rotate/rotate.h"

#include <algorithm>

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/rotate/geometry.h"

namespace warpshop::filters::rotate {
namespace {

plain::Color read_with_edge(const Job& job, Edge edge, int x, int y) {
    const ImageInfo& info = job.input.info;
    if (edge == Edge::mirror) {
        x = plain::inside(x, info.width, Border::mirror);
        y = plain::inside(y, info.height, Border::mirror);
    }
    if (edge == Edge::wrap || edge == Edge::wrap_x) x = plain::inside(x, info.width, Border::wrap);
    if (edge == Edge::wrap) y = plain::inside(y, info.height, Border::wrap);
    if (edge != Edge::clamp && edge != Edge::wrap_x && (x < 0 || y < 0 || x >= info.width || y >= info.height)) {
        return {0, 0, 0, job.output.info.has_alpha ? 0 : info.full_scale()};
    }
    return plain::read(job.input, x, y);
}

double weight_at(Interpolation interpolation, double distance) {
    return interpolation == Interpolation::bilinear ? 1 - std::abs(distance) : plain::catmull_rom(distance);
}

void run_reference(const Job& job) {
    const ImageInfo& from = job.input.info;
    const ImageInfo& to = job.output.info;
    const double angle = job.step.number("angle");
    const auto interpolation = job.step.choice<Interpolation>("interpolation");
    const auto edge = job.step.choice<Edge>("border");
    const bool quarters = angle / 90 == std::floor(angle / 90);
    const auto snapped = [&](double value) { return quarters ? std::round(value) : value; };
    const double cosine = snapped(std::cos(angle / 180 * std::numbers::pi));
    const double sine = snapped(std::sin(angle / 180 * std::numbers::pi));
    const int reach = interpolation == Interpolation::bicubic ? 2 : 1;

    plain::fill(job, [&](int x, int y) {
        const double dx = x + 0.5 - to.width / 2.0;
        const double dy = y + 0.5 - to.height / 2.0;
        const double u = from.width / 2.0 + cosine * dx - sine * dy;
        const double v = from.height / 2.0 + sine * dx + cosine * dy;
        const bool on_a_pixel = quarters && u - std::floor(u) == 0.5 && v - std::floor(v) == 0.5;
        if (interpolation == Interpolation::nearest || on_a_pixel) {
            return read_with_edge(job, edge, static_cast<int>(std::floor(u)), static_cast<int>(std::floor(v)));
        }
        const int left = static_cast<int>(std::floor(u - 0.5));
        const int top = static_cast<int>(std::floor(v - 0.5));
        plain::Mix<> mix;
        for (int j = top + 1 - reach; j <= top + reach; ++j) {
            for (int i = left + 1 - reach; i <= left + reach; ++i) {
                mix.add(read_with_edge(job, edge, i, j),
                        weight_at(interpolation, i + 0.5 - u) * weight_at(interpolation, j + 0.5 - v));
            }
        }
        return mix.mean();
    });
}

/// The sides of the upright rectangle of the largest area inside the turned picture.
std::pair<double, double> largest_inside(double width, double height, double cosine, double sine) {
    const double shorter = std::min(width, height);
    if (shorter <= 2 * sine * cosine * std::max(width, height) + 1e-9) {
        // Two corners touch the long sides, and the short sides are out of reach.
        return {shorter / 2 / (width >= height ? sine : cosine), shorter / 2 / (width >= height ? cosine : sine)};
    }
    const double determinant = cosine * cosine - sine * sine;
    return {(width * cosine - height * sine) / determinant, (height * cosine - width * sine) / determinant};
}

ImageInfo output(const Step& step, const ImageInfo& input) {
    constexpr double slack = 1e-6;
    ImageInfo info = input;
    if (step.choice<Edge>("border") == Edge::transparent) {
        info = as_rgba(info);
        info.has_alpha = true;
    }
    const Turn turn = turn_of(step);
    const double cosine = std::abs(turn.cosine);
    const double sine = std::abs(turn.sine);
    if (step.choice<Size>("size") == Size::expand) {
        info.width = static_cast<int>(std::ceil(input.width * cosine + input.height * sine - slack));
        info.height = static_cast<int>(std::ceil(input.width * sine + input.height * cosine - slack));
    } else if (step.choice<Size>("size") == Size::crop) {
        const auto [width, height] = largest_inside(input.width, input.height, cosine, sine);
        info.width = std::max(static_cast<int>(width + slack), 1);
        info.height = std::max(static_cast<int>(height + slack), 1);
    } else if (step.choice<Size>("size") == Size::ratio) {
        const double scale = std::min(input.width / (input.width * cosine + input.height * sine),
                                      input.height / (input.width * sine + input.height * cosine));
        info.width = std::max(static_cast<int>(input.width * scale + slack), 1);
        info.height = std::max(static_cast<int>(input.height * scale + slack), 1);
    }
    return info;
}

/// `nearest` copies, but may take either neighbour within `tie` of the line between them.
Tolerance tolerance_within(const Step& step, const ImageInfo& input, int levels, double tie) {
    const Geometry geometry = geometry_of(step, input, output(step, input));
    if (interpolation_of(step, geometry) != Interpolation::nearest) return {.levels = levels};
    const auto near_tie = [tie](double position) { return std::abs(position - std::floor(position) - 0.5) < tie; };
    return {
        .exempt = [=](int x, int y) { return near_tie(geometry.source_x(x, y)) || near_tie(geometry.source_y(x, y)); }};
}

Tolerance tolerance(const Step& step, const ImageInfo& input) { return tolerance_within(step, input, 1, 1e-3); }

Tolerance texture_tolerance(const Step& step, const ImageInfo& input) { return tolerance_within(step, input, 2, 1e-2); }

std::string texture_refusal(const Step& step, const ImageInfo& input) {
    if (step.choice<Interpolation>("interpolation") == Interpolation::bicubic)
        return "the texture unit has no bicubic filter";
    if (step.choice<Edge>("border") == Edge::mirror) return "the texture unit's mirror repeats the edge pixel";
    if (step.choice<Edge>("border") == Edge::transparent) return "the texture unit does not weight colour by alpha";
    if (std::max(input.width, input.height) > 32768) return "it takes no side over 32768 pixels";
    return unless_opaque_8_bit(step, input);
}

Tolerance npp_tolerance(const Step& step, const ImageInfo& input) {
    if (step.choice<Interpolation>("interpolation") == Interpolation::bicubic) return {.other_formula = true};
    const Geometry geometry = geometry_of(step, input, output(step, input));
    Tolerance allowed = tolerance_within(step, input, 1, 1e-2);
    allowed.exempt = [geometry, input, near_tie = allowed.exempt](int x, int y) {
        const double u = geometry.source_x(x, y);
        const double v = geometry.source_y(x, y);
        const double depth_inside = std::min({u, v, input.width - 1 - u, input.height - 1 - v});
        return std::abs(depth_inside) < 1.5 || (near_tie && near_tie(x, y));
    };
    return allowed;
}

std::string npp_refusal(const Step& step, const ImageInfo& input) {
    return step.choice<Edge>("border") == Edge::zero ? unless_opaque_8_bit_area(step, input)
                                                     : "it takes only the zero border";
}

Warp warp(const Step& step, const ImageInfo& input) {
    const Geometry turn = geometry_of(step, input, output(step, input));
    // A Geometry counts from the first pixel's centre.
    return Affine::shift(0.5, 0.5) *
           Affine{turn.cosine, -turn.sine, turn.origin_x, turn.sine, turn.cosine, turn.origin_y} *
           Affine::shift(-0.5, -0.5);
}

std::optional<Part> needs(const Step& step, const ImageInfo& input, const Rect& wanted) {
    constexpr int bicubic_reach = 2;
    const Edge edge = step.choice<Edge>("border");
    if (edge == Edge::wrap || edge == Edge::wrap_x) return std::nullopt;
    // The kernel rounds its positions from the corner of each of its tiles.
    const Rect made = step.variant == "tuned" ? wanted.aligned(widest_gpu_tile, tallest_gpu_tile) : wanted;
    Rect under = warp(step, input).bounds_of(made).grown(bicubic_reach);
    if (edge == Edge::mirror) {
        under = {std::min(under.left, 2 * input.width - 1 - under.right),
                 std::min(under.top, 2 * input.height - 1 - under.bottom), std::max(under.right, 1 - under.left),
                 std::max(under.bottom, 1 - under.top)};
    }
    return Part{under.within(input).aligned(column_alignment), made};
}

}  // namespace

Filter declare() {
    return {
        .id = "rotate",
        .label = "Rotate",
        .help = "Turns the picture about its centre. Multiples of 90 degrees with size expand lose nothing.",
        .group = Group::geometry,
        .takes_scene_light = true,
        .keywords = "straighten turn level horizon",
        .parameters =
            {
                real_parameter("angle", "Angle", "How far to turn, counter-clockwise.", {0, -360, 360}, "°"),
                choice_parameter("interpolation", "Interpolation",
                                 "How colours between pixels are found; bicubic (Catmull-Rom) is the sharpest.",
                                 {"bilinear", "nearest", "bicubic"}),
                choice_parameter("border", "Border",
                                 "What fills the corners. zero is black, or transparent if the picture has alpha; "
                                 "transparent adds alpha; wrap-x wraps sideways and clamps up and down.",
                                 {"zero", "transparent", "clamp", "mirror", "wrap", "wrap-x"}),
                choice_parameter("size", "Size",
                                 "Keep the size, expand to hold all of the picture, or crop to the largest rectangle "
                                 "with no border; ratio is the largest such with the picture's ratio.",
                                 {"keep", "expand", "crop", "ratio"}),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu,
                            "Tiles that fit the cache, on all threads, with fixed-point coordinates and several pixels "
                            "to a vector.",
                            "rotate/cpu.cpp"),
                tuned_variant(
                    WARPSHOP_KERNEL(run_tuned),
                    "A block copies the slanted square under its tile to shared memory, and gathers from there."),
                textbook_variant(
                    "naive", WARPSHOP_KERNEL(run_naive),
                    "A thread a pixel, which loads its neighbours from global memory and interpolates them."),
                textbook_variant("texture", WARPSHOP_KERNEL(run_texture),
                                 "One texture fetch a pixel: the hardware interpolates, with 8 fractional bits, and "
                                 "handles the border. Within 2 levels.",
                                 {.refusal = texture_refusal, .tolerance = texture_tolerance}),
                npp_variant(WARPSHOP_KERNEL(run_npp),
                            "NVIDIA's affine warp. It does not blend the picture's edge into the border, and its "
                            "bicubic is another cubic.",
                            npp_tolerance, npp_refusal),
            },
        .output = output,
        .warp = warp,
        .resamples = true,
        .needs = needs,
        .tolerance = tolerance,
    };
}

}  // namespace warpshop::filters::rotate
