#pragma once

#include <QRectF>

namespace warpshop {

/// The rectangle of the crop tool, in pixels of the picture, which it never leaves.
class CropFrame {
public:
    /// Starts over, with no rectangle.
    void reset(QSize picture);
    /// Width over height; 0 is free.
    void set_ratio(double ratio);

    void set_rectangle(const QRect& rectangle, double ratio) {
        frame_ = rectangle;
        ratio_ = ratio;
    }
    /// The largest that the ratio allows, in the middle.
    void start_whole();

    /// Empty until one has been dragged.
    QRect rectangle() const;
    bool contains(QPointF point) const { return frame_.contains(point); }
    /// The edges within `reach` of the point.
    Qt::Edges edges_at(QPointF point, double reach) const;

    /// A drag from an edge or corner resizes, from inside moves, and from outside draws anew.
    void press(QPointF point, double reach);
    void drag(QPointF point);
    /// For the keyboard; with no rectangle yet, both start from the largest there is room for.
    void move_by(QPointF distance);
    void resize_by(QPointF distance);

private:
    QPointF inside(QPointF point) const;
    void span(QPointF anchor, QPointF corner, Qt::Orientations leading);

    QSizeF picture_;
    double ratio_ = 0;
    QRectF frame_;

    // The drag: the corner that stays, and the one that follows the pointer along `moving_` (none: all of it moves).
    QPointF pressed_;
    QPointF anchor_;
    QPointF corner_;
    Qt::Orientations moving_;
};

}  // namespace warpshop
