#pragma once

#include "ui/canvas/tool.h"
#include "ui/tools/crop_frame.h"

namespace warpshop {

/// Drag a rectangle, adjust it, and confirm with Enter or a double click. The arrow keys move it; with Shift they
/// resize it.
class CropTool : public Tool {
    Q_OBJECT

public:
    using Tool::Tool;

    /// Width over height; 0 is free, and a negative ratio is the picture's.
    void set_ratio(double ratio);

    QString hint() const override { return tr("Drag a rectangle. X turns it; Enter crops; Esc gives up."); }
    QWidget* make_options() override;
    void reset(QSize picture) override;
    void commit() override;
    void press(const Touch& touch) override { frame_.press(touch.point, touch.reach); }
    void drag(const Touch& touch) override { frame_.drag(touch.point); }
    void double_click(const Touch& touch) override { frame_.contains(touch.point) ? commit() : press(touch); }
    bool takes_key(int key) const override;
    void press_key(int key, const Touch& touch) override;
    Qt::CursorShape cursor(const Touch& touch) const override;
    void draw(QPainter& painter, const QTransform& to_canvas) const override;
    QString measure() const override;

signals:
    /// In pixels of the picture shown.
    void chosen(const QRect& rectangle);
    /// Other than by the list.
    void ratio_changed(double ratio);

protected:
    /// It takes the listed ratio that this has, if any.
    void set_rectangle(const QRect& rectangle);

private:
    void turn_frame();

    CropFrame frame_;
    QSize picture_{1, 1};
    double ratio_ = 0;
};

}  // namespace warpshop
