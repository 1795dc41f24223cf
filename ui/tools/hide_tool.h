#pragma once

#include "ui/tools/mask_tool.h"

namespace warpshop {

/// Drag over a face or a name, and it is covered. The picture stays as it is until the button is let go.
class HideTool : public MaskTool {
    Q_OBJECT

public:
    HideTool(Document& document, QObject* parent);

    QString hint() const override;
    QWidget* make_options() override;
    void reset(QSize /*picture*/) override { box_.reset(); }
    void press(const Touch& touch) override { box_ = QLineF(touch.point, touch.point); }
    void drag(const Touch& touch) override;
    void release(const Touch& touch) override;
    void draw(QPainter& painter, const QTransform& to_canvas) const override;

signals:
    /// The user has added a step that covers the whole picture, and is yet to say where it belongs.
    void wanted();

private:
    void cover(const Shape& shape);

    /// From corner to corner, in pixels of the picture shown.
    std::optional<QLineF> box_;
    std::string filter_ = "fill";
    int known_steps_ = 0;
};

}  // namespace warpshop
