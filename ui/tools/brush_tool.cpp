#include "ui/tools/brush_tool.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <cmath>

#include "ui/canvas/marks.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

constexpr double least_brush_radius = 0.0005;
constexpr double most_brush_radius = 0.25;

/// Few digits keep a recipe short.
float rounded_to(double value, double parts) { return static_cast<float>(std::round(value * parts) / parts); }

/// The selected shape or the last, if it is a brush; else the place of a new one.
size_t brush_place(const Mask& mask, int selected) {
    if (selected >= 0 && mask[selected].form == Form::brush) return selected;
    return !mask.empty() && mask.back().form == Form::brush ? mask.size() - 1 : mask.size();
}

}  // namespace

QWidget* BrushTool::make_options() {
    auto* options = new QWidget;
    auto* row = new QHBoxLayout(options);
    row->setContentsMargins({});
    const QString tool = tr("Brush");
    row->addWidget(make_size_box(tool, tr("The brush's width, as a part of the picture's longer side"), brush_.radius,
                                 least_brush_radius, most_brush_radius));
    row->addWidget(make_percent_box(tool, tr("Hardness"), tr("The part of the brush that has full strength"),
                                    brush_.hardness, 100, 0, 1));
    row->addWidget(
        make_percent_box(tool, tr("Flow"), tr("How much one stroke adds or takes away"), brush_.flow, 100, 0.01, 1));
    auto* erase = described(new QCheckBox(tr("Erase")), tr("Brush: Erase"), tr("Take away from the mask"));
    connect(erase, &QCheckBox::toggled, this, [this](bool on) {
        brush_.erase = on;
        emit options_settled();
    });
    row->addWidget(erase);
    return options;
}

void BrushTool::press(const Touch& touch) {
    const Edit* begun = begin_edit(touch.is_eraser || brush_.erase || combine_for(touch) != Combine::add);
    if (begun == nullptr) return;
    erases_ = touch.is_eraser || brush_.erase != touch.modifiers.testFlag(Qt::ControlModifier);
    shape_index_ = begun->is_new ? 0 : brush_place(begun->mask, document().selected_shape());
    shape_ = shape_index_ < begun->mask.size()
                 ? begun->mask[shape_index_]
                 : Shape{.form = Form::brush, .combine = erases_ ? Combine::subtract : Combine::add};
    stroke_ = brush_;
    // Paint always adds to the mask, so it takes away from a shape that counts against it.
    stroke_.erase = erases_ != ((shape_.combine == Combine::subtract) != shape_.invert);
    add_point(touch);
}

void BrushTool::drag(const Touch& touch) {
    hover(touch);
    if (QLineF(last_point_, touch.point).length() >= touch.reach / 5) add_point(touch);
}

void BrushTool::add_point(const Touch& touch) {
    if (edit() == nullptr) return;
    last_point_ = touch.point;
    const Point place = edit()->space.to_fractions(to_plane(touch, edit()->space));
    const auto fraction = [](double value) { return rounded_to(std::clamp(value, -mask_reach, mask_reach), 1e5); };
    stroke_.points.push_back(
        {fraction(place.x), fraction(place.y), rounded_to(std::clamp(touch.pressure, 0.0, 1.0), 100)});
    Shape painted = shape_;
    painted.strokes = shape_.strokes.with(stroke_);
    put_shape(shape_index_, painted, erases_ ? tr("erase") : tr("paint"));
}

void BrushTool::press_key(int key, const Touch& /*touch*/) {
    resize_by_key(key, brush_.radius, least_brush_radius, most_brush_radius);
}

void BrushTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    const std::optional<MaskSpace> shown = space();
    if (!pointer_ || !shown) return;
    const Point middle = to_plane(Touch{*pointer_}, *shown);
    const auto draw_ring = [&](double radius, Qt::PenStyle style) {
        QPainterPath ring;
        ring.addEllipse(QPointF(middle.x, middle.y), radius, radius);
        draw_outlined(painter, to_canvas.map(on_picture(ring, *shown)), theme::text, 1, style);
    };
    draw_ring(brush_.radius, Qt::DashLine);
    draw_ring(brush_.radius * brush_.hardness, Qt::SolidLine);
}

}  // namespace warpshop
