#pragma once

#include "ui/tools/mask_tool.h"

namespace warpshop {

/// Paints into the mask, or erases from it with Ctrl, the Erase box or a pen's eraser. [ and ] change its size.
class BrushTool : public MaskTool {
    Q_OBJECT

public:
    using MaskTool::MaskTool;

    QString hint() const override { return tr("Paint. Ctrl erases; [ and ] change the size."); }
    QWidget* make_options() override;
    void hover(const Touch& touch) override { pointer_ = touch.point; }
    void press(const Touch& touch) override;
    void drag(const Touch& touch) override;
    bool takes_key(int key) const override { return key == Qt::Key_BracketLeft || key == Qt::Key_BracketRight; }
    void press_key(int key, const Touch& touch) override;
    void draw(QPainter& painter, const QTransform& to_canvas) const override;

private:
    void add_point(const Touch& touch);

    /// The settings, with no points.
    Stroke brush_;
    std::optional<QPointF> pointer_;
    // The stroke under way, and the shape that it goes into.
    Stroke stroke_;
    QPointF last_point_;
    Shape shape_;
    size_t shape_index_ = 0;
    bool erases_ = false;
};

}  // namespace warpshop
