#include "ui/canvas/overlay.h"

#include "ui/canvas/marks.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

constexpr int label_margin = 12;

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

void draw_label(QPainter& painter, const QRect& canvas, Qt::Alignment corner, const QString& text,
                const QColor& color) {
    const QMargins padding(10, 5, 10, 5);
    const QRect room = canvas.marginsRemoved(padding + label_margin);
    const int flags = static_cast<int>(corner) | Qt::TextWordWrap;
    // The painter's own boundingRect() gives nothing while it has no pen.
    const QRect backing = painter.fontMetrics().boundingRect(room, flags, text).marginsAdded(padding);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(theme::well.red(), theme::well.green(), theme::well.blue(), 225));
    painter.drawRoundedRect(backing, 5, 5);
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
    if (marks == marks_ && !marks.tool) return;
    marks_ = marks;
    setVisible(marks != CanvasMarks{});
    update();
}

void CanvasOverlay::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (marks_.tool) marks_.tool->draw(painter, marks_.to_canvas);
    if (marks_.wipe) draw_wipe(painter, *marks_.wipe, height());
    if (!marks_.badge.isEmpty()) draw_label(painter, rect(), Qt::AlignLeft | Qt::AlignTop, marks_.badge, theme::accent);
    if (!marks_.message.isEmpty()) {
        draw_label(painter, rect(), Qt::AlignHCenter | Qt::AlignBottom, marks_.message, theme::text);
    }
}

}  // namespace warpshop
