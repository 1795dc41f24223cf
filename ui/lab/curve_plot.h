#pragma once

#include <optional>

#include "ui/lab/plot.h"

namespace warpshop {

struct Curve {
    QString name;
    QColor color = {};
    Qt::PenStyle style = Qt::SolidLine;
    /// Times against rising x. A time that is not a number leaves a gap.
    QList<QPointF> points = {};
};

struct CurveChart {
    QString x_label;
    std::vector<Curve> curves = {};
    /// The least that the horizontal axis spans.
    double x_span = 0;
};

/// Curves of times, with a legend and a marker that the pointer can move.
class CurvePlot : public Plot {
    Q_OBJECT

public:
    explicit CurvePlot(QWidget* parent = nullptr);

    void set_chart(CurveChart chart);
    const CurveChart& chart() const { return chart_; }
    void set_marker(std::optional<double> x);
    std::optional<double> marker() const { return marker_; }
    /// Where a value of the horizontal axis lies in the widget.
    QPoint position_of(double x) const;

signals:
    void drag_began();
    /// Within the range of the curves.
    void dragged_to(double x);
    void drag_ended();

private:
    void rebuild() override;
    void add_curve(const Curve& curve);
    void add_marker(double x);
    void drag_to(const QMouseEvent& event);

    CurveChart chart_;
    std::optional<double> marker_;
    double first_x_ = 0;
    double last_x_ = 0;
    bool is_dragging_ = false;
};

}  // namespace warpshop
