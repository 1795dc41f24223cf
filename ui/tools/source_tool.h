#pragma once

#include <QPainterPath>
#include <optional>

#include "gpu/core/mask.h"
#include "ui/canvas/tool.h"

class QDoubleSpinBox;

namespace warpshop {

class Document;

/// From the plane of a MaskSpace.
QPointF on_picture(Point point, const MaskSpace& space);
QPainterPath on_picture(const QPainterPath& path, const MaskSpace& space);

/// A tool that marks places on the source, in the plane of a MaskSpace, however the picture has been cropped and
/// turned.
class SourceTool : public Tool {
    Q_OBJECT

public:
    SourceTool(Document& document, QObject* parent);

signals:
    /// A key has changed the radius.
    void resized();

protected:
    Document& document() const { return document_; }
    /// Of the picture shown. Nothing while a step cannot run.
    std::optional<MaskSpace> space() const;

    /// For the tool bar. It shows `value` times `percent`, and writes back to it.
    QDoubleSpinBox* make_percent_box(const QString& tool, const QString& name, const QString& tip, double& value,
                                     double percent, double least, double most);
    /// Shows a radius as a width, and follows resize_by_key.
    QDoubleSpinBox* make_size_box(const QString& tool, const QString& tip, double& radius, double least, double most);
    /// `]` grows the radius, and `[` shrinks it.
    void resize_by_key(int key, double& radius, double least, double most);

    static Point to_plane(const Touch& touch, const MaskSpace& space);
    /// A length of the picture's pixels in the plane.
    static double to_plane(double length, const MaskSpace& space);

private:
    Document& document_;
};

}  // namespace warpshop
