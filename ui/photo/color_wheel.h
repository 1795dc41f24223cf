#pragma once

#include <QWidget>

namespace warpshop {

/// Chooses a hue, in degrees, and a saturation from 0 to 1. The arrow keys turn and strengthen it, and a double click
/// or Delete resets it.
class ColorWheel : public QWidget {
    Q_OBJECT

public:
    ColorWheel();

    /// Emits nothing.
    void show_color(double hue, double saturation);
    QSize sizeHint() const override { return {96, 96}; }

signals:
    void edited(double hue, double saturation);
    void drag_began();
    void drag_ended();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* /*event*/) override { emit drag_ended(); }
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { emit edited(0, 0); }
    void keyPressEvent(QKeyEvent* event) override;

private:
    double radius() const { return std::min(width(), height()) / 2.0 - 6; }
    void choose(double hue, double saturation);

    double hue_ = 0;
    double saturation_ = 0;
};

}  // namespace warpshop
