#pragma once

#include <QLineF>
#include <optional>

#include "ui/canvas/tool.h"

namespace warpshop {

/// Drag a line along what should be level or upright.
class HorizonTool : public Tool {
    Q_OBJECT

public:
    using Tool::Tool;

    QString hint() const override { return tr("Drag along the horizon, or along something upright."); }
    void reset(QSize /*picture*/) override { line_.reset(); }
    void press(const Touch& touch) override { line_ = {touch.point, touch.point}; }
    void drag(const Touch& touch) override;
    void release(const Touch& touch) override;
    void draw(QPainter& painter, const QTransform& to_canvas) const override;
    QString measure() const override;

signals:
    /// The `rotate` angle that makes the line level, or upright if it is nearer to that.
    void drawn(double degrees);

private:
    std::optional<QLineF> line_;
};

}  // namespace warpshop
