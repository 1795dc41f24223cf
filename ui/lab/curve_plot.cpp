#include "ui/lab/curve_plot.h"

#include <qcustomplot.h>

#include "ui/widgets/theme.h"

namespace warpshop {

CurvePlot::CurvePlot(QWidget* parent) : Plot(parent) {
    QCPLegend* legend = plot().legend;
    // The blank under the legend keeps its entries together in a tall plot.
    auto* beside = new QCPLayoutGrid;
    body().addElement(0, 1, beside);
    beside->addElement(0, 0, legend);
    beside->addElement(1, 0, new QCPLayoutElement(&plot()));
    beside->setRowSpacing(0);
    beside->setRowStretchFactor(0, 0.001);
    body().setColumnStretchFactor(1, 0.001);
    legend->setVisible(true);
    legend->setBrush(Qt::NoBrush);
    legend->setBorderPen(Qt::NoPen);
    legend->setTextColor(theme::text);
    legend->setFont(plot().font());
    legend->setIconSize(16, 10);
    legend->setIconTextPadding(4);
    legend->setRowSpacing(0);
    legend->setMargins({0, 2, 8, 2});
    plot().xAxis->ticker()->setTickStepStrategy(QCPAxisTicker::tssReadability);

    connect(&plot(), &QCustomPlot::mousePress, this, [this](QMouseEvent* event) {
        if (event->button() != Qt::LeftButton || chart_.curves.empty()) return;
        if (!plot().axisRect()->outerRect().contains(event->pos())) return;
        is_dragging_ = true;
        emit drag_began();
        drag_to(*event);
    });
    connect(&plot(), &QCustomPlot::mouseMove, this, [this](QMouseEvent* event) { drag_to(*event); });
    connect(&plot(), &QCustomPlot::mouseRelease, this, [this] {
        if (std::exchange(is_dragging_, false)) emit drag_ended();
    });
    finish(false);
}

void CurvePlot::set_chart(CurveChart chart) {
    chart_ = std::move(chart);
    rebuild();
}

void CurvePlot::set_marker(std::optional<double> x) {
    if (std::exchange(marker_, x) != x) rebuild();
}

QPoint CurvePlot::position_of(double x) const {
    return {qRound(plot().xAxis->coordToPixel(x)), plot().axisRect()->center().y()};
}

void CurvePlot::drag_to(const QMouseEvent& event) {
    if (!is_dragging_ || first_x_ > last_x_) return;
    emit dragged_to(std::clamp(plot().xAxis->pixelToCoord(event.position().x()), first_x_, last_x_));
}

void CurvePlot::add_curve(const Curve& curve) {
    constexpr qsizetype most_dots = 40;
    QCPGraph* graph = plot().addGraph();
    graph->setName(curve.name);
    // Qt draws wider lines many times slower, which a plot that follows a drag cannot afford.
    const bool is_sparse = curve.points.size() <= most_dots;
    graph->setPen(QPen(curve.color, is_sparse && curve.style == Qt::SolidLine ? 1.6 : 1, curve.style));
    if (curve.style == Qt::SolidLine) graph->setScatterStyle({QCPScatterStyle::ssDisc, is_sparse ? 4.0 : 1.5});
    for (const QPointF& point : curve.points) graph->addData(point.x(), point.y());
}

void CurvePlot::add_marker(double x) {
    auto* line = new QCPItemStraightLine(&plot());
    line->setPen(QPen(theme::text));
    line->point1->setCoords(x, 1);
    line->point2->setCoords(x, 2);
    auto* label = new QCPItemText(&plot());
    label->setText(locale().toString(x, 'g', 5));
    label->setFont(plot().font());
    label->setColor(theme::canvas);
    label->setBrush(theme::text);
    label->setPadding({3, 0, 3, 0});
    label->setPositionAlignment(Qt::AlignTop | (x > (first_x_ + last_x_) / 2 ? Qt::AlignRight : Qt::AlignLeft));
    label->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
    label->position->setCoords(x, 0);
}

void CurvePlot::rebuild() {
    plot().clearPlottables();
    plot().clearItems();
    double least = std::numeric_limits<double>::infinity();
    double most = 0;
    first_x_ = least;
    last_x_ = -least;
    for (const Curve& curve : chart_.curves) {
        add_curve(curve);
        for (const QPointF& point : curve.points) {
            first_x_ = std::min(first_x_, point.x());
            last_x_ = std::max(last_x_, point.x());
            least = std::fmin(least, point.y());
            most = std::fmax(most, point.y());
        }
    }
    const bool has_data = first_x_ <= last_x_;
    if (has_data) {
        const double span = std::max(last_x_ - first_x_, chart_.x_span);
        const double margin = span > 0 ? span / 80 : 1;
        plot().xAxis->setRange(first_x_ - margin, first_x_ + span + margin);
        plot().xAxis->setLabel(chart_.x_label);
        fit_time_axis(*plot().yAxis, least, most);
        if (marker_) add_marker(*marker_);
    }
    finish(has_data);
}

}  // namespace warpshop
