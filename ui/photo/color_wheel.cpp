#include "ui/photo/color_wheel.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "ui/canvas/tool.h"
#include "ui/widgets/theme.h"

namespace warpshop {

ColorWheel::ColorWheel() {
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void ColorWheel::show_color(double hue, double saturation) {
    if (hue == hue_ && saturation == saturation_) return;
    hue_ = hue;
    saturation_ = saturation;
    update();
}

void ColorWheel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(QRectF(rect()).center());
    QConicalGradient hues;
    for (int sixth = 0; sixth <= 6; ++sixth) hues.setColorAt(sixth / 6.0, QColor::fromHsv(sixth * 60 % 360, 200, 210));
    QRadialGradient fading({}, radius());
    fading.setStops({{0, QColor(128, 128, 128)}, {1, QColor(128, 128, 128, 0)}});
    painter.setPen(Qt::NoPen);
    for (const QBrush& brush : {QBrush(hues), QBrush(fading)}) {
        painter.setBrush(brush);
        painter.drawEllipse(QPointF(), radius(), radius());
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(hasFocus() ? theme::accent : theme::text, 2));
    painter.drawEllipse(QLineF::fromPolar(saturation_ * radius(), hue_).p2(), 4, 4);
}

void ColorWheel::choose(double hue, double saturation) {
    emit edited(std::fmod(std::round(hue) + 360, 360), std::round(std::clamp(saturation, 0.0, 1.0) * 100) / 100);
}

void ColorWheel::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) emit drag_began();
    mouseMoveEvent(event);
}

void ColorWheel::mouseMoveEvent(QMouseEvent* event) {
    const QLineF ray(QRectF(rect()).center(), event->position());
    if (event->buttons().testFlag(Qt::LeftButton)) choose(ray.angle(), ray.length() / radius());
}

void ColorWheel::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Delete) return choose(0, 0);
    const QPointF direction = arrow_direction(event->key());
    direction.isNull() ? QWidget::keyPressEvent(event)
                       : choose(hue_ + 5 * direction.x(), saturation_ - 0.02 * direction.y());
}

}  // namespace warpshop
