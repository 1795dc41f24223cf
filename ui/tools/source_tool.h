#pragma once

#include <QTransform>
#include <optional>

#include "gpu/core/mask.h"
#include "ui/canvas/tool.h"

namespace warpshop {

class Document;

/// A tool that marks places on the source, in the plane of a MaskSpace, however the picture has been cropped and
/// turned.
class SourceTool : public Tool {
    Q_OBJECT

public:
    SourceTool(Document& document, QObject* parent);

protected:
    Document& document() const { return document_; }
    /// Of the picture shown. Nothing while a step cannot run.
    std::optional<MaskSpace> space() const;

    static Point to_plane(const Touch& touch, const MaskSpace& space);
    /// A length of the picture's pixels in the plane.
    static double to_plane(double length, const MaskSpace& space);
    static QTransform plane_to_picture(const MaskSpace& space);

private:
    Document& document_;
};

}  // namespace warpshop
