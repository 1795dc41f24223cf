#include "ui/tools/guide_tool.h"

#include <QScopedValueRollback>

#include "app/document/document.h"
#include "app/document/geometry.h"
#include "ui/canvas/canvas.h"
#include "ui/canvas/marks.h"
#include "ui/widgets/theme.h"

namespace warpshop {

GuideTool::GuideTool(const Workspace& workspace, QObject* parent) : Tool(parent), workspace_(workspace) {
    const auto forget = [this] {
        if (is_editing_) return;
        guides_.clear();
        emit changed();
    };
    connect(&workspace.canvas, &Canvas::tool_changed, this, forget);
    connect(&workspace.document, &Document::steps_changed, this, forget);
}

std::optional<GuideTool::Unframed> GuideTool::unframed() const {
    const Document& document = workspace_.document;
    const std::span<const Step> steps = document.steps();
    const int start = Framing::of(steps).start(steps);
    const std::vector infos = document.input_infos();
    const std::optional<ImageInfo>& info = infos[start];
    if (!info || !infos.back()) return std::nullopt;
    return Unframed{*info, to_source(steps.subspan(start), *info)};
}

void GuideTool::drag(const Touch& touch) {
    if (line_) line_->setP2(touch.point);
}

void GuideTool::release(const Touch& touch) {
    constexpr size_t most_guides = 4;
    const std::optional<QLineF> line = std::exchange(line_, std::nullopt);
    const std::optional<Unframed> picture = unframed();
    if (!line || !picture || line->length() < 2 * touch.reach) return;
    if (guides_.size() == most_guides) {
        emit refused(tr("Four guides are the most. Delete takes the last back."));
        return;
    }
    if (guides_.empty()) before_ = upright_of(workspace_.document.steps());
    guides_.push_back({picture->from_shown({line->x1(), line->y1()}), picture->from_shown({line->x2(), line->y2()})});
    follow_guides();
}

bool GuideTool::takes_key(int key) const {
    return key == Qt::Key_Delete || key == Qt::Key_Backspace || key == Qt::Key_Return || key == Qt::Key_Enter;
}

void GuideTool::press_key(int key, const Touch& /*touch*/) {
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        emit finished();
    } else if (!guides_.empty()) {
        guides_.pop_back();
        follow_guides();
    }
}

void GuideTool::follow_guides() {
    const std::optional<Unframed> picture = unframed();
    if (!picture) return;
    Upright upright = before_;
    if (guides_.size() >= 2) {
        upright = filters::perspective::fit_to(guides_, picture->info);
        auto& [vertical, horizontal, shear] = upright.keystone;
        for (double* value : {&vertical, &horizontal, &shear, &upright.degrees})
            *value = std::round(*value * 1000) / 1000;
    }
    const QScopedValueRollback editing(is_editing_, true);
    workspace_.attempt([&] { set_upright(workspace_.document, upright, tr("Upright")); });
}

void GuideTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    const auto stroke = [&](QPointF from, QPointF to) {
        draw_outlined(painter, to_canvas.map(path_through(QList{from, to})), theme::accent, 2);
    };
    if (line_) stroke(line_->p1(), line_->p2());
    const std::optional<Unframed> picture = unframed();
    if (!picture) return;
    for (const auto& guide : guides_) {
        const Point from = picture->from_shown.back(guide.from);
        const Point to = picture->from_shown.back(guide.to);
        stroke({from.x, from.y}, {to.x, to.y});
    }
}

}  // namespace warpshop
