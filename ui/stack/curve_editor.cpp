#include "ui/stack/curve_editor.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "app/render/survey.h"
#include "gpu/core/image.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/histogram_view.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

constexpr double closest_gap = 0.004;
constexpr double grab_distance = 9;
constexpr int ramp_length = 256;

std::vector<float> response_to_ramp(const Step& step) {
    const Image ramp({.width = ramp_length, .height = 1, .format = PixelFormat::gray32f});
    for (int x = 0; x < ramp_length; ++x) ramp.view().row<float>(0)[x] = static_cast<float>(x) / (ramp_length - 1);
    const Image result(output_info(step, ramp.info()));
    find_variant(*step.filter, "reference").run({.input = ramp.view(), .output = result.view(), .step = step});

    std::vector<float> response(ramp_length);
    for (size_t x = 0; x < response.size(); ++x)
        response[x] = result.view().row<float>(0)[x * result.info().channels()];
    return response;
}

double tidy(double coordinate) { return std::round(std::clamp(coordinate, 0.0, 1.0) * 1000) / 1000; }

}  // namespace

CurveEditor::CurveEditor(const Filter& filter, const Parameter& parameter) : filter_(filter), parameter_(parameter) {
    setFixedHeight(190);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    describe(this, control_name(filter, parameter.label),
             tr("Click to add a point, drag to move it, and double-click to remove it.\n"
                "Keys: Space picks the next point, the arrows move it, Insert adds one and Delete removes it."));
}

void CurveEditor::show_value(const Value& value, const std::optional<ImageInfo>& /*input*/) {
    points_ = std::get<Points>(value);
    current_ = std::min(current_, points_.size() - 1);
    Step step(filter_);
    step.set(parameter_.id, value);
    response_ = response_to_ramp(step);
    update();
}

void CurveEditor::show_survey(const Survey& survey) {
    histogram_ = survey.whole;
    update();
}

QRectF CurveEditor::plot() const { return QRectF(rect()).adjusted(5.5, 5.5, -5.5, -5.5); }

QPointF CurveEditor::to_widget(Point point) const {
    return plot().bottomLeft() + QPointF(point.x * plot().width(), -point.y * plot().height());
}

Point CurveEditor::to_curve(QPointF position) const {
    return {(position.x() - plot().left()) / plot().width(), (plot().bottom() - position.y()) / plot().height()};
}

std::optional<size_t> CurveEditor::point_near(QPointF position) const {
    const auto distance = [&](Point point) { return QLineF(to_widget(point), position).length(); };
    const auto nearest =
        std::min_element(points_.begin(), points_.end(), [&](Point a, Point b) { return distance(a) < distance(b); });
    if (distance(*nearest) > grab_distance) return std::nullopt;
    return nearest - points_.begin();
}

bool CurveEditor::insert_point(Point point) {
    point = {tidy(point.x), tidy(point.y)};
    const auto too_close = [&](Point other) { return std::abs(other.x - point.x) < closest_gap; };
    if (points_.size() == most_points || std::any_of(points_.begin(), points_.end(), too_close)) return false;
    Points points = points_;
    const auto after = std::find_if(points.begin(), points.end(), [&](Point other) { return other.x > point.x; });
    current_ = after - points.begin();
    points.insert(after, point);
    emit edited(points);
    return true;
}

void CurveEditor::insert_beside_current() {
    const size_t left = std::min(current_, points_.size() - 2);
    const double x = (points_[left].x + points_[left + 1].x) / 2;
    insert_point({x, response_[std::lround(x * (ramp_length - 1))]});
}

void CurveEditor::move_current(Point to) {
    Points points = points_;
    const double x = tidy(to.x);
    const double lowest = current_ == 0 ? 0 : points[current_ - 1].x + closest_gap;
    const double highest = current_ + 1 == points.size() ? 1 : points[current_ + 1].x - closest_gap;
    if (lowest <= highest) points[current_].x = tidy(std::clamp(x, lowest, highest));
    points[current_].y = tidy(to.y);
    emit edited(points);
}

void CurveEditor::remove_current() {
    if (points_.size() == fewest_points) return;
    Points points = points_;
    points.erase(points.begin() + static_cast<ptrdiff_t>(current_));
    emit edited(points);
}

void CurveEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(plot(), theme::well);
    draw_histogram(painter, histogram_, plot(), 0.5);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::raised);
    for (const double at : {0.25, 0.5, 0.75}) {
        painter.drawLine(to_widget({at, 0}), to_widget({at, 1}));
        painter.drawLine(to_widget({0, at}), to_widget({1, at}));
    }
    painter.drawLine(to_widget({0, 0}), to_widget({1, 1}));

    QPolygonF curve;
    for (size_t x = 0; x < response_.size(); ++x)
        curve << to_widget({static_cast<double>(x) / (ramp_length - 1), response_[x]});
    painter.setPen(QPen(theme::text, 1.5));
    painter.drawPolyline(curve);
    for (size_t index = 0; index < points_.size(); ++index) {
        painter.setBrush(index == current_ && hasFocus() ? theme::accent : theme::well);
        painter.drawEllipse(to_widget(points_[index]), 4, 4);
    }
}

void CurveEditor::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) return;
    emit drag_began();
    const auto grabbed = point_near(event->position());
    if (grabbed) current_ = *grabbed;
    dragging_ = grabbed || insert_point(to_curve(event->position()));
    update();
}

void CurveEditor::mouseMoveEvent(QMouseEvent* event) {
    if (dragging_) move_current(to_curve(event->position()));
}

void CurveEditor::mouseReleaseEvent(QMouseEvent* /*event*/) {
    dragging_ = false;
    emit drag_ended();
}

void CurveEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    if (point_near(event->position()) == current_) remove_current();
}

void CurveEditor::keyPressEvent(QKeyEvent* event) {
    constexpr double nudge = 0.01;
    const Point point = points_[current_];
    switch (event->key()) {
        case Qt::Key_Left:
            return move_current({point.x - nudge, point.y});
        case Qt::Key_Right:
            return move_current({point.x + nudge, point.y});
        case Qt::Key_Down:
            return move_current({point.x, point.y - nudge});
        case Qt::Key_Up:
            return move_current({point.x, point.y + nudge});
        case Qt::Key_Space:
            current_ = (current_ + 1) % points_.size();
            return update();
        case Qt::Key_Insert:
        case Qt::Key_Return:
            return insert_beside_current();
        case Qt::Key_Delete:
        case Qt::Key_Backspace:
            return remove_current();
        default:
            ValueEditor::keyPressEvent(event);
    }
}

}  // namespace warpshop
