#pragma once

#include <QRectF>
#include <functional>

#include "gpu/core/image_view.h"
#include "ui/workspace/workspace.h"

class QPainter;
class QTransform;

namespace warpshop {

/// What a click or a drag covers, for the tools that read the picture there.
class PickedArea {
public:
    void begin(QPointF point) { area_ = {point, point}; }
    void extend(QPointF point) { area_.setBottomRight(point); }
    void draw(QPainter& painter, const QTransform& to_canvas) const;

    /// Reads a step's input under the area, off the UI thread, and then calls `use` unless the document has changed.
    /// Throws UsageError.
    void sample(const Workspace& workspace, size_t step, const std::function<void(const ImageView&)>& use) const;

private:
    QRectF area_;
};

}  // namespace warpshop
