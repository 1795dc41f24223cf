#pragma once

#include <QPainter>
#include <QPainterPath>

namespace warpshop {

inline constexpr QColor mark_shadow{0, 0, 0, 140};

/// Light on dark, so that it shows on any picture.
inline void draw_outlined(QPainter& painter, const QPainterPath& path, const QColor& color, double width,
                          Qt::PenStyle style = Qt::SolidLine) {
    painter.strokePath(path, QPen(mark_shadow, width + 2));
    painter.strokePath(path, QPen(color, width, style));
}

inline QPainterPath path_through(const QPolygonF& points) {
    QPainterPath path;
    path.addPolygon(points);
    return path;
}

}  // namespace warpshop
