#pragma once

#include <QPainterPath>
#include <functional>
#include <optional>

#include "gpu/core/filter.h"

namespace warpshop {

class Document;

/// An overlay, a text or a drawing as the canvas shows it. Places are in pixels of the picture shown.
class MarkFrame {
public:
    /// For a step that is, or would be, at this place in the stack. Nothing while it or another cannot run.
    static std::optional<MarkFrame> of(const Document& document, int index, const Step& step);

    QPainterPath outline() const;
    /// A drawing's two points; or four corners, which size it, and one that turns it.
    QPolygonF handles() const;
    bool is_hit(QPointF place, double reach) const;

    Step moved(QPointF from, QPointF to) const;
    Step with_handle_at(qsizetype handle, QPointF place) const;
    /// With its middle, or both of a drawing's points, there.
    Step put_at(QPointF place) const;

private:
    MarkFrame(Step step, const ImageInfo& input, const MaskSpace& own, const MaskSpace& shown)
        : step_(std::move(step)), input_(input), own_(own), shown_(shown) {}

    bool is_drawing() const { return step_.filter->place != nullptr; }
    /// Between the picture shown and the fractions that the step's parameters count in.
    Point to_fractions(QPointF place) const;
    QPointF from_fractions(Point fractions) const;
    Point in_input(QPointF place) const { return own_.from_picture.back(shown_.from_picture({place.x(), place.y()})); }
    QPointF from_input(Point place) const;
    Step with_points(const std::function<Point(Point)>& change) const;

    Step step_;
    ImageInfo input_;
    MaskSpace own_;
    MaskSpace shown_;
};

}  // namespace warpshop
