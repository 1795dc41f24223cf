#pragma once

#include <QPointer>
#include <QWidget>
#include <optional>

#include "ui/canvas/tool.h"

namespace warpshop {

/// What is drawn over the picture, in the widget's coordinates.
struct CanvasMarks {
    std::optional<double> wipe = {};
    QPointer<const Tool> tool = {};
    /// From the picture's pixels, for the tool.
    QTransform to_canvas = {};
    /// Shown in the top left corner: the picture is not the exact result.
    QString badge = {};
    /// Shown at the bottom: the measure of a tool's drag, or a failure.
    QString message = {};

    friend bool operator==(const CanvasMarks&, const CanvasMarks&) = default;
};

/// A transparent sheet over the canvas. It is hidden while there are no marks, and so costs a frame nothing.
class CanvasOverlay : public QWidget {
public:
    explicit CanvasOverlay(QWidget* canvas);

    void set_marks(const CanvasMarks& marks);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    CanvasMarks marks_;
};

}  // namespace warpshop
