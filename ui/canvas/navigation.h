#pragma once

#include <QPointF>

#include "app/render/request.h"

namespace warpshop {

/// A view of a scene's two sides, and the views that zooming and panning lead to. Points are in device pixels.
class Navigation {
public:
    Navigation(const View& view, const std::array<ImageInfo, 2>& sides)
        : view_(resolve_fit(view, sides)), sides_(sides) {}

    double zoom() const { return view_.zoom; }
    /// The next round zoom above (1) or below (-1) this one.
    double next_zoom(int direction) const;
    /// The middle of the right side's pane.
    QPointF middle() const;

    /// What lies under `anchor` stays there.
    View zoomed(double zoom, QPointF anchor) const;
    /// A fitted picture stays where it is.
    View panned(QPointF distance) const;

    /// Of the right side.
    QPointF to_picture(QPointF point) const;
    QPointF to_screen(QPointF picture_point) const;

private:
    View view_;
    std::array<ImageInfo, 2> sides_;
};

}  // namespace warpshop
