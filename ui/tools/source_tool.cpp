#include "ui/tools/source_tool.h"

#include <algorithm>
#include <cmath>

#include <QDoubleSpinBox>
#include <utility>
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

double SourceTool::to_plane(double length, const MaskSpace& space) { return length * space.typical().magnification(); }

QPointF on_picture(Point point, const MaskSpace& space) {
    const auto [x, y] = space.from_picture.back(point);
    return {x, y};
}

QPainterPath on_picture(const QPainterPath& path, const MaskSpace& space) {
    // Qt flattens a curve to within a fraction of a unit, and a lens curves a straight line.
    constexpr double fine = 20'000;
    constexpr double longest_piece = 0.01;
    constexpr double most_pieces = 400;
    QPainterPath mapped;
    for (const QPolygonF& line : path.toSubpathPolygons(QTransform::fromScale(fine, fine))) {
        QPointF last = line.first() / fine;
        mapped.moveTo(on_picture({last.x(), last.y()}, space));
        for (const QPointF corner : line.mid(1)) {
            const QLineF side(std::exchange(last, corner / fine), corner / fine);
            const int pieces = 1 + static_cast<int>(std::min(side.length() / longest_piece, most_pieces));
            for (int piece = 1; piece <= pieces; ++piece) {
                const QPointF point = side.pointAt(1.0 * piece / pieces);
                mapped.lineTo(on_picture({point.x(), point.y()}, space));
            }
        }
    }
    return mapped;
}

}  // namespace warpshop
