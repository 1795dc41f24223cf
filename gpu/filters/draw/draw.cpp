#include "gpu/filters/draw/draw.h"

#include <complex>
#include <numbers>

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"

namespace warpshop::filters::draw {
namespace {

using Place = std::complex<double>;

double from_segment(Place place, Place from, Place to) {
    const double way = from == to ? 0 : std::clamp(((place - from) / (to - from)).real(), 0.0, 1.0);
    return std::abs(place - (from + way * (to - from)));
}

double from_quarter_ellipse(Place place, Point radii) {
    const auto distance = [&](double angle) {
        return std::abs(place - Place(radii.x * std::cos(angle), radii.y * std::sin(angle)));
    };
    double low = 0;
    double high = std::numbers::pi / 2;
    while (high - low > 1e-9) {
        const double third = (high - low) / 3;
        distance(low + third) < distance(high - third) ? high -= third : low += third;
    }
    return distance(low);
}

double beyond_figure(const Drawing& drawing, Place place) {
    const Place from(drawing.from.x, drawing.from.y);
    const Place to(drawing.to.x, drawing.to.y);
    const Place middle = (from + to) / 2.0;
    const Place folded(std::abs((place - middle).real()), std::abs((place - middle).imag()));
    const Point radii = drawing.radii();
    if (drawing.figure == Figure::ellipse) return from_quarter_ellipse(folded, radii) - drawing.half_width;
    if (drawing.figure == Figure::box) {
        const Place corner(radii.x, radii.y);
        return std::min(from_segment(folded, {radii.x, 0}, corner), from_segment(folded, {0, radii.y}, corner)) -
               drawing.half_width;
    }
    const double head = drawing.head();
    if (head == 0) return from_segment(place, from, to) - drawing.half_width;
    const Place forward = (to - from) / drawing.length();
    const Place from_tip = (place - to) / forward;
    const double beside = (std::abs(from_tip.imag()) + 0.4 * from_tip.real()) / std::hypot(1, 0.4);
    return std::min(from_segment(place, from, to - head * forward) - drawing.half_width,
                    std::max(-head - from_tip.real(), beside));
}

void run_reference(const Job& job) {
    const Drawing drawing = Drawing::of(job.step, job.input.info);
    const Color color = job.step.get<Color>("color");
    overlay::lay_over_plainly(job, {}, [&](Point place) {
        return std::array{color[0], color[1], color[2],
                          std::min(0.5 - beyond_figure(drawing, {place.x, place.y}), 1.0)};
    });
}

void run_cpu(const Job& job) { run(CpuRunner(job), job); }

void place(Step& step, const ImageInfo& input, const MaskSpace& space) {
    // After a crop they may lie beyond the parameters' ranges.
    const auto store = [&step](std::string_view id, double value) {
        const auto& parameters = step.filter->parameters;
        step.values.at(std::ranges::find(parameters, id, &Parameter::id) - parameters.begin()) = value;
    };
    for (const auto& [x, y] : {std::pair("x1", "y1"), {"x2", "y2"}}) {
        const Point moved = space.from_picture.back(space.from_fractions({step.number(x), step.number(y)}));
        store(x, std::clamp(moved.x / input.width, -mask_reach, mask_reach));
        store(y, std::clamp(moved.y / input.height, -mask_reach, mask_reach));
    }
    store("thickness",
          step.number("thickness") / (space.typical().magnification() * std::max(input.width, input.height)));
}

Parameter coordinate(const char* id, const char* label, const char* help, double value) {
    return real_parameter(id, label, help, {value, -0.5, 1.5});
}

}  // namespace

Drawing Drawing::of(const Step& step, const ImageInfo& input) {
    return {step.choice<Figure>("shape"),
            {step.number("x1") * input.width, step.number("y1") * input.height},
            {step.number("x2") * input.width, step.number("y2") * input.height},
            std::max(step.number("thickness") * std::max(input.width, input.height), 1.0) / 2};
}

Rect Drawing::bounds() const {
    return Rect{0, 0, 1, 1}
        .mapped({to.x - from.x, 0, from.x, 0, to.y - from.y, from.y})
        .grown(static_cast<int>(std::max(half_width, head()) + 3));
}

Filter declare() {
    return {
        .id = "draw",
        .label = "Draw",
        .help = "Draws an arrow, a line, a box or an ellipse.",
        .group = Group::marks,
        .keywords = "annotate point mark circle rectangle frame highlight",
        .parameters = {choice_parameter("shape", "Shape", "What to draw.", {"arrow", "line", "box", "ellipse"}),
                       coordinate("x1", "From X", "The first point, as a fraction of the source's width.", 0.3),
                       coordinate("y1", "From Y", "And of its height.", 0.3),
                       coordinate("x2", "To X", "The second point, as a fraction of the source's width.", 0.5),
                       coordinate("y2", "To Y", "And of its height.", 0.5),
                       real_parameter("thickness", "Thickness",
                                      "As a fraction of the source's longer side; at least a pixel.",
                                      {0.005, 0.0001, 0.1}),
                       {"color", "Colour", "Of the line.", ParameterType::color, parse_color("#e8202a")}},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "The passes of `tuned`, in bands of rows on all threads.", "draw/draw.h"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned), "A copy, then a thread a pixel of the figure's box.",
                              "draw/draw.h"),
            },
        .output = [](const Step& step,
                     const ImageInfo& input) { return overlay::under_color(step.get<Color>("color"), input); },
        .place = place,
        .needs = same_place,
        .tolerance = overlay::tolerance_of_layers,
    };
}

}  // namespace warpshop::filters::draw
