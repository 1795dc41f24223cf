#include "ui/canvas/navigation.h"

#include <algorithm>
#include <cmath>

namespace warpshop {
namespace {

constexpr double largest_zoom = 64;

View centered_at(View view, double x, double y) {
    view.center_x = std::clamp(x, 0.0, 1.0);
    view.center_y = std::clamp(y, 0.0, 1.0);
    return view;
}

}  // namespace

// The round zooms are the powers of two, and one and a half times each.
double Navigation::next_zoom(int direction) const {
    const double from = view_.zoom * (1 + 0.01 * direction);
    const double octave = std::exp2(std::floor(std::log2(from)));
    const bool in_upper_half = from >= 1.5 * octave;
    if (direction > 0) return octave * (in_upper_half ? 2 : 1.5);
    return octave * (in_upper_half ? 1.5 : 1);
}

QPointF Navigation::middle() const { return {pane_left(view_, 1) + 0.5 * pane_width(view_), 0.5 * view_.height}; }

View Navigation::zoomed(double zoom, QPointF anchor) const {
    View fitted = view_;
    fitted.fit = true;
    View view = view_;
    view.fit = false;
    view.zoom = std::clamp(zoom, std::min(1.0 / 16, resolve_fit(fitted, sides_).zoom / 2), largest_zoom);

    const int side = side_at(view_, anchor.x());
    const ImageInfo& picture = sides_.at(side);
    const QPointF offset = anchor - middle() + QPointF(pane_left(view_, 1) - pane_left(view_, side), 0);
    const QPointF shift = offset / view_.zoom - offset / view.zoom;
    return centered_at(view, view.center_x + shift.x() / picture.width, view.center_y + shift.y() / picture.height);
}

View Navigation::panned(QPointF distance) const {
    if (view_.fit) return view_;
    return centered_at(view_, view_.center_x - distance.x() / (sides_[1].width * view_.zoom),
                       view_.center_y - distance.y() / (sides_[1].height * view_.zoom));
}

QPointF Navigation::to_picture(QPointF point) const {
    const Point result = screen_to_picture({point.x(), point.y()}, place_picture(view_, sides_[1], 1), sides_[1]);
    return {result.x, result.y};
}

QPointF Navigation::to_screen(QPointF picture_point) const {
    const Point result =
        picture_to_screen({picture_point.x(), picture_point.y()}, place_picture(view_, sides_[1], 1), sides_[1]);
    return {result.x, result.y};
}

}  // namespace warpshop
