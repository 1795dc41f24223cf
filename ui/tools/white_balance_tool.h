#pragma once

#include "ui/canvas/tool.h"
#include "ui/tools/picked_area.h"

namespace warpshop {

/// Makes the mean colour under a click, or within a dragged area, gray.
class WhiteBalanceTool : public Tool {
    Q_OBJECT

public:
    WhiteBalanceTool(const Workspace& workspace, QObject* parent) : Tool(parent), workspace_(workspace) {}

    QString hint() const override { return tr("Click on something gray or white, or drag over it."); }
    void reset(QSize /*picture*/) override { area_.reset(); }
    void press(const Touch& touch) override { area_.emplace().begin(touch.point); }
    void drag(const Touch& touch) override;
    void release(const Touch& touch) override;
    void draw(QPainter& painter, const QTransform& to_canvas) const override;

private:
    Workspace workspace_;
    std::optional<PickedArea> area_;
};

}  // namespace warpshop
