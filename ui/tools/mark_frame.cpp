#include "ui/tools/mark_frame.h"

#include <QPainterPathStroker>
#include <QPen>
#include <algorithm>
#include <numbers>

#include "app/document/document.h"
#include "app/document/parameter_scale.h"
#include "app/files/picture.h"
#include "gpu/filters/text/text.h"
#include "ui/tools/source_tool.h"

namespace warpshop {
namespace {

constexpr qsizetype turning_handle = 4;

filters::overlay::Frame stamp_frame(const Step& step, const ImageInfo& input) {
    return step.filter->id == "text" ? filters::text::frame_of(step, input)
                                     : filters::overlay::placed(step, input).frame;
}

/// Few digits keep a recipe short.
void set_in_range(Step& step, const std::string& id, double value) {
    const Parameter& parameter = *find_parameter(*step.filter, id);
    step.set(id, std::clamp(std::round(value * 1e5) / 1e5, parameter.min, parameter.max));
}

}  // namespace

std::optional<MarkFrame> MarkFrame::of(const Document& document, int index, const Step& step) {
    const std::vector<std::optional<ImageInfo>> inputs = document.input_infos();
    if (!inputs.back() || !step.enabled || step.filter->group != Group::marks) return std::nullopt;
    const ImageInfo& source = document.source().picture->image.info();
    const auto space_after = [&](int count) {
        return MaskSpace::of(to_source(std::span(document.steps()).first(count), source), source);
    };
    return MarkFrame(step, inputs.at(index).value(), space_after(index), space_after(document.step_count()));
}

Point MarkFrame::to_fractions(QPointF place) const {
    if (is_drawing()) return shown_.to_fractions(shown_.from_picture({place.x(), place.y()}));
    return {in_input(place).x / input_.width, in_input(place).y / input_.height};
}

QPointF MarkFrame::from_fractions(Point fractions) const {
    return is_drawing() ? on_picture(shown_.from_fractions(fractions), shown_)
                        : from_input({fractions.x * input_.width, fractions.y * input_.height});
}

QPointF MarkFrame::from_input(Point place) const { return on_picture(own_.from_picture(place), shown_); }

QPolygonF MarkFrame::handles() const {
    if (is_drawing())
        return QPolygonF{from_fractions({step_.number("x1"), step_.number("y1")}),
                         from_fractions({step_.number("x2"), step_.number("y2")})};
    const filters::overlay::Frame frame = stamp_frame(step_, input_);
    const auto [right, bottom] = Point{frame.size.x / 2, frame.size.y / 2};
    const double stalk = 0.04 * std::max(input_.width, input_.height);
    QPolygonF points;
    for (const Point own :
         {Point{-right, -bottom}, {right, -bottom}, {right, bottom}, {-right, bottom}, {0, -bottom - stalk}})
        points += from_input(frame.to_picture()(own));
    return points;
}

QPainterPath MarkFrame::outline() const {
    const QPolygonF points = handles();
    QPainterPath path;
    if (!is_drawing()) {
        path.addPolygon(points.first(turning_handle));
        path.closeSubpath();
    } else if (step_.text("shape") == "box") {
        path.addRect(points.boundingRect());
    } else if (step_.text("shape") == "ellipse") {
        path.addEllipse(points.boundingRect());
    } else {
        path.addPolygon(points);
    }
    return path;
}

bool MarkFrame::is_hit(QPointF place, double reach) const {
    const double thickness = is_drawing() ? step_.number("thickness") / shown_.typical().magnification() : 0;
    return (!is_drawing() && outline().contains(place)) ||
           QPainterPathStroker(QPen(Qt::black, thickness + 2 * reach)).createStroke(outline()).contains(place);
}

Step MarkFrame::with_points(const std::function<Point(Point)>& change) const {
    Step step = step_;
    for (const std::string& number : is_drawing() ? std::vector<std::string>{"1", "2"} : std::vector<std::string>{""}) {
        const auto [x, y] = change({step.number('x' + number), step.number('y' + number)});
        set_in_range(step, 'x' + number, x);
        set_in_range(step, 'y' + number, y);
    }
    return step;
}

Step MarkFrame::moved(QPointF from, QPointF to) const {
    return with_points([&](Point point) { return to_fractions(from_fractions(point) + to - from); });
}

Step MarkFrame::put_at(QPointF place) const {
    return with_points([&](Point /*point*/) { return to_fractions(place); });
}

Step MarkFrame::with_handle_at(qsizetype handle, QPointF place) const {
    Step step = step_;
    if (is_drawing()) {
        set_in_range(step, handle == 0 ? "x1" : "x2", to_fractions(place).x);
        set_in_range(step, handle == 0 ? "y1" : "y2", to_fractions(place).y);
        return step;
    }
    const filters::overlay::Frame frame = stamp_frame(step_, input_);
    const Point away{in_input(place).x - frame.center.x, in_input(place).y - frame.center.y};
    if (handle == turning_handle) {
        constexpr double snap = 3;
        const double angle = std::atan2(-away.x, -away.y) * 180 / std::numbers::pi;
        const double square = 90 * std::round(angle / 90);
        set_in_range(step, "angle", std::abs(angle - square) < snap ? square : std::round(angle * 10) / 10);
        return step;
    }
    const std::string id = step.filter->id == "text" ? "size" : "width";
    set_in_range(
        step, id,
        step.number(id) * 2 * std::hypot(away.x, away.y) / std::max(std::hypot(frame.size.x, frame.size.y), 1.0));
    return step;
}

}  // namespace warpshop
