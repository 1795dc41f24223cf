#include "ui/tools/heal_tool.h"

#include <QDoubleSpinBox>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "app/document/document.h"
#include "gpu/core/error.h"
#include "ui/canvas/marks.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

constexpr double least_spot_radius = 0.0005;
constexpr double most_spot_radius = 0.1;

/// Few digits keep a recipe short.
double to_five_places(double value) { return std::round(std::clamp(value, -mask_reach, mask_reach) * 1e5) / 1e5; }

QPointF in_plane(Point fractions, const MaskSpace& space) {
    const auto [x, y] = space.from_fractions(fractions);
    return {x, y};
}

bool is_on_spot(const Spot& spot, Point place, const MaskSpace& space) {
    return QLineF(in_plane(spot.center, space), in_plane(place, space)).length() <= spot.radius;
}

}  // namespace

HealTool::HealTool(Document& document, QObject* parent) : SourceTool(document, parent) {
    connect(&document, &Document::steps_changed, this, &Tool::changed);
}

QWidget* HealTool::make_options() {
    return make_size_box(tr("Heal"), tr("A spot's width, as a part of the picture's longer side"), radius_,
                         least_spot_radius, most_spot_radius);
}

Point HealTool::place_of(const Touch& touch) const {
    const MaskSpace shown = *space();
    const auto [x, y] = shown.to_fractions(to_plane(touch, shown));
    return {to_five_places(x), to_five_places(y)};
}

std::vector<Spot> HealTool::spots() const {
    const int step = document().find_step("heal");
    return step < 0 ? std::vector<Spot>() : document().steps()[step].get<Spots>("spots");
}

void HealTool::set_spots(const std::vector<Spot>& spots) {
    try {
        document().set_value_in("heal", "spots", spots);
    } catch (const UsageError& error) {
        end_drag();
        emit refused(error.what());
    }
}

void HealTool::press(const Touch& touch) {
    if (!space()) return;
    std::vector<Spot> all = spots();
    const Point place = place_of(touch);
    const auto hit = std::ranges::find_if(all, [&](const Spot& spot) { return is_on_spot(spot, place, *space()); });
    if (touch.modifiers.testFlag(Qt::ControlModifier)) {
        if (hit == all.end()) return;
        all.erase(hit);
    } else {
        dragged_ = hit - all.begin();
        document().begin_drag();
        if (hit == all.end()) all.push_back({place, to_five_places(radius_)});
    }
    set_spots(all);
}

void HealTool::drag(const Touch& touch) {
    hover(touch);
    std::vector<Spot> all = spots();
    if (!dragged_ || *dragged_ >= all.size() || !space()) return;
    Spot& spot = all[*dragged_];
    if (is_on_spot(spot, place_of(touch), *space())) return;
    spot.from = place_of(touch);
    set_spots(all);
}

void HealTool::end_drag() {
    if (std::exchange(dragged_, std::nullopt)) document().end_drag();
}

void HealTool::press_key(int key, const Touch& /*touch*/) {
    resize_by_key(key, radius_, least_spot_radius, most_spot_radius);
}

void HealTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    const std::optional<MaskSpace> shown = space();
    if (!shown) return;
    QPainterPath rings;
    QPainterPath dashes;
    for (const Spot& spot : spots()) {
        rings.addEllipse(in_plane(spot.center, *shown), spot.radius, spot.radius);
        if (!spot.from) continue;
        dashes.addEllipse(in_plane(*spot.from, *shown), spot.radius, spot.radius);
        dashes.addPolygon(QPolygonF{in_plane(spot.center, *shown), in_plane(*spot.from, *shown)});
    }
    if (pointer_) {
        const Point middle = to_plane(Touch{*pointer_}, *shown);
        dashes.addEllipse(QPointF(middle.x, middle.y), radius_, radius_);
    }
    draw_outlined(painter, to_canvas.map(on_picture(rings, *shown)), theme::text, 1);
    draw_outlined(painter, to_canvas.map(on_picture(dashes, *shown)), theme::text, 1, Qt::DashLine);
}

}  // namespace warpshop
