#include "ui/canvas/overlay.h"

#include <QPainter>
#include <QPainterPath>

#include "ui/theme/theme.h"

namespace warpshop {
namespace {

constexpr QColor mark_shadow{0, 0, 0, 140};
constexpr int label_margin = 12;

/// Light on dark, so that it shows on any picture.
void draw_outlined(QPainter& painter, const QPainterPath& path, const QColor& color, double width) {
    painter.strokePath(path, QPen(mark_shadow, width + 2));
    painter.strokePath(path, QPen(color, width));
}

QPainterPath path_through(const QPolygonF& points) {
    QPainterPath path;
    path.addPolygon(points);
    return path;
}

void draw_wipe(QPainter& painter, double x, double height) {
    draw_outlined(painter, path_through(QList<QPointF>{{x, 0}, {x, height}}), theme::text, 2);
    const QPointF knob(x, height / 2);
    painter.setPen(QPen(theme::text, 2));
    painter.setBrush(theme::panel);
    painter.drawEllipse(knob, 15, 15);
    for (const double side : {-1.0, 1.0}) {
        painter.drawPolyline(QPolygonF(QList<QPointF>{{4 * side, -4}, {8 * side, 0}, {4 * side, 4}}).translated(knob));
    }
}

void draw_crop(QPainter& painter, const QRectF& crop, const QRectF& canvas) {
    QPainterPath outline;
    outline.addRect(crop);
    QPainterPath outside = outline;
    outside.addRect(canvas.united(crop));
    painter.fillPath(outside, mark_shadow);

    painter.setPen(QColor(255, 255, 255, 90));
    for (const double third : {1.0 / 3, 2.0 / 3}) {
        const QPointF cross = crop.topLeft() + third * QPointF(crop.width(), crop.height());
        painter.drawLine(QLineF(cross.x(), crop.top(), cross.x(), crop.bottom()));
        painter.drawLine(QLineF(crop.left(), cross.y(), crop.right(), cross.y()));
    }
    draw_outlined(painter, outline, theme::text, 1);

    painter.setPen(mark_shadow);
    painter.setBrush(theme::accent);
    for (const double x : {crop.left(), crop.center().x(), crop.right()}) {
        for (const double y : {crop.top(), crop.center().y(), crop.bottom()}) {
            if (QPointF(x, y) != crop.center()) painter.drawRect(QRectF(x - 4, y - 4, 8, 8));
        }
    }
}

void draw_label(QPainter& painter, const QRect& canvas, Qt::Alignment corner, const QString& text,
                const QColor& color) {
    const QMargins padding(10, 5, 10, 5);
    const QRect room = canvas.marginsRemoved(padding + label_margin);
    const int flags = static_cast<int>(corner) | Qt::TextWordWrap;
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(theme::well.red(), theme::well.green(), theme::well.blue(), 225));
    painter.drawRoundedRect(painter.boundingRect(room, flags, text).marginsAdded(padding), 5, 5);
    painter.setPen(color);
    painter.drawText(room, flags, text);
}

}  // namespace

CanvasOverlay::CanvasOverlay(QWidget* canvas) : QWidget(canvas) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
}

void CanvasOverlay::set_marks(const CanvasMarks& marks) {
    setGeometry(parentWidget()->rect());
    if (marks == marks_) return;
    marks_ = marks;
    setVisible(marks != CanvasMarks{});
    update();
}

void CanvasOverlay::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (marks_.crop) draw_crop(painter, *marks_.crop, rect());
    if (marks_.wipe) draw_wipe(painter, *marks_.wipe, height());
    if (marks_.horizon)
        draw_outlined(painter, path_through(QList{marks_.horizon->p1(), marks_.horizon->p2()}), theme::accent, 2);
    if (!marks_.badge.isEmpty()) draw_label(painter, rect(), Qt::AlignLeft | Qt::AlignTop, marks_.badge, theme::accent);
    if (!marks_.message.isEmpty()) {
        draw_label(painter, rect(), Qt::AlignHCenter | Qt::AlignBottom, marks_.message,
                   marks_.message_is_problem ? theme::problem : theme::text);
    }
}

}  // namespace warpshop
