#pragma once

#include <QWidget>

#include "app/render/frame.h"

class QCheckBox;

namespace warpshop {

class Canvas;
class NumberBox;

/// Chooses the values that the canvas shows as black and as white, in the picture's own units. No data changes.
class DisplayRange : public QWidget {
    Q_OBJECT

public:
    explicit DisplayRange(Canvas& canvas);

    /// While it is not, the canvas shows the whole range.
    void set_in_use(bool in_use);

private:
    void follow(const FramePointer& frame);
    void take_typed();
    void show_range();

    Canvas& canvas_;
    NumberBox* low_;
    NumberBox* high_;
    QCheckBox* automatic_;
    bool in_use_ = false;
    float full_scale_ = 1;
    ValueRange shown_;
};

}  // namespace warpshop
