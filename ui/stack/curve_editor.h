#pragma once

#include "gpu/present/view.h"
#include "ui/stack/value_editor.h"

namespace warpshop {

/// Points to drag, on the curve that the filter itself makes of a ramp.
class CurveEditor : public ValueEditor {
    Q_OBJECT

public:
    CurveEditor(const Filter& filter, const Parameter& parameter);

    void show_value(const Value& value, const std::optional<ImageInfo>& input) override;
    void show_survey(const Survey& survey) override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF plot() const;
    QPointF to_widget(Point point) const;
    Point to_curve(QPointF position) const;
    std::optional<size_t> point_near(QPointF position) const;
    bool insert_point(Point point);
    void insert_beside_current();
    void move_current(Point to);
    void remove_current();

    const Filter& filter_;
    const Parameter& parameter_;
    Points points_;
    /// The curve's height at evenly spaced inputs.
    std::vector<float> response_;
    Histogram histogram_;
    size_t current_ = 0;
    bool dragging_ = false;
};

}  // namespace warpshop
