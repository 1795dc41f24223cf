#include "ui/tools/source_tool.h"

#include <cmath>

#include "app/document/document.h"
#include "app/files/picture.h"

namespace warpshop {

SourceTool::SourceTool(Document& document, QObject* parent) : Tool(parent), document_(document) {
    connect(&document, &Document::selection_changed, this, &Tool::changed);
}

std::optional<MaskSpace> SourceTool::space() const {
    if (!document_.input_info(document_.step_count())) return std::nullopt;
    const ImageInfo& source = document_.source().picture->image.info();
    return MaskSpace::of(to_source(document_.steps(), source), source);
}

Point SourceTool::to_plane(const Touch& touch, const MaskSpace& space) {
    return space.from_picture({touch.point.x(), touch.point.y()});
}

double SourceTool::to_plane(double length, const MaskSpace& space) {
    return length * std::hypot(space.from_picture.xx, space.from_picture.yx);
}

QTransform SourceTool::plane_to_picture(const MaskSpace& space) {
    const Affine back = space.from_picture.inverse();
    return {back.xx, back.yx, back.xy, back.yy, back.dx, back.dy};
}

}  // namespace warpshop
