#pragma once

#include "ui/tools/mask_tool.h"
#include "ui/tools/picked_area.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

/// Masks the tones or the colour that the selected step is given under a click, or within a dragged area.
class PickTool : public MaskTool {
    Q_OBJECT

public:
    PickTool(const Workspace& workspace, Form form, QObject* parent);

    QString hint() const override { return tr("Click, or drag over an area. Ctrl subtracts; Shift intersects."); }
    void press(const Touch& touch) override;
    void drag(const Touch& touch) override { area_.extend(touch.point); }
    void release(const Touch& touch) override;
    void draw(QPainter& painter, const QTransform& to_canvas) const override;

private:
    Workspace workspace_;
    Form form_;
    PickedArea area_;
};

}  // namespace warpshop
