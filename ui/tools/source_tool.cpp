#include "ui/tools/source_tool.h"

#include <algorithm>
#include <cmath>

#include <QDoubleSpinBox>
#include "app/document/document.h"
#include "app/files/picture.h"
#include "ui/widgets/controls.h"

namespace warpshop {

SourceTool::SourceTool(Document& document, QObject* parent) : Tool(parent), document_(document) {
    connect(&document, &Document::selection_changed, this, &Tool::changed);
}

std::optional<MaskSpace> SourceTool::space() const {
    if (!document_.input_info(document_.step_count())) return std::nullopt;
    const ImageInfo& source = document_.source().picture->image.info();
    return MaskSpace::of(to_source(document_.steps(), source), source);
}

QDoubleSpinBox* SourceTool::make_percent_box(const QString& tool, const QString& name, const QString& tip,
                                             double& value, double percent, double least, double most) {
    auto* box = described(new QDoubleSpinBox, tool + ": " + name, tip);
    box->setPrefix(name + ' ');
    box->setSuffix("%");
    box->setDecimals(most < 1 ? 1 : 0);
    box->setRange(least * percent, most * percent);
    box->setValue(value * percent);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    connect(box, &QDoubleSpinBox::valueChanged, this, [&value, percent](double shown) { value = shown / percent; });
    connect(box, &QDoubleSpinBox::editingFinished, this, [this, box] {
        if (box->hasFocus()) emit options_settled();
    });
    return box;
}

QDoubleSpinBox* SourceTool::make_size_box(const QString& tool, const QString& tip, double& radius, double least,
                                          double most) {
    QDoubleSpinBox* box = make_percent_box(tool, tr("Size"), tip, radius, 200, least, most);
    connect(this, &SourceTool::resized, box, [box, &radius] {
        const QSignalBlocker quiet(box);
        box->setValue(200 * radius);
    });
    return box;
}

void SourceTool::resize_by_key(int key, double& radius, double least, double most) {
    constexpr double growth = 1.25;
    radius = std::clamp(radius * (key == Qt::Key_BracketRight ? growth : 1 / growth), least, most);
    emit resized();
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
