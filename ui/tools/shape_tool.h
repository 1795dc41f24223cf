#pragma once

#include "app/document/shape_handles.h"
#include "ui/tools/mask_tool.h"

namespace warpshop {

/// Draws a gradient, a rectangle or an ellipse, and changes any of the three by its handles.
class ShapeTool : public MaskTool {
    Q_OBJECT

public:
    ShapeTool(Document& document, Form form, QObject* parent) : MaskTool(document, parent), form_(form) {}

    QString hint() const override;
    void press(const Touch& touch) override;
    void drag(const Touch& touch) override;
    bool takes_key(int key) const override { return key == Qt::Key_Delete && document().selected_shape() >= 0; }
    void press_key(int key, const Touch& touch) override;
    Qt::CursorShape cursor(const Touch& touch) const override;
    void draw(QPainter& painter, const QTransform& to_canvas) const override;

private:
    struct Grip {
        size_t shape;
        Handle handle;
    };

    /// All handles of the selected shape, and of each other shape the one that moves it.
    std::vector<Grip> grips(const MaskSpace& space, double reach) const;
    std::optional<Grip> grip_at(const Touch& touch) const;

    Form form_;
    Touch pressed_;
    bool has_moved_ = false;
    /// Nothing while a new shape is drawn.
    std::optional<Grip> grip_;
};

}  // namespace warpshop
