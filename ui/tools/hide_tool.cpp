#include "ui/tools/hide_tool.h"

#include <QComboBox>
#include <QPainterPath>

#include "app/document/document.h"
#include "app/document/shape_handles.h"
#include "app/files/picture.h"
#include "gpu/core/error.h"
#include "gpu/filters/registry.h"
#include "gpu/masks/extent.h"
#include "ui/canvas/marks.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace warpshop {

HideTool::HideTool(Document& document, QObject* parent) : MaskTool(document, parent) {
    connect(&document, &Document::source_changed, this, [this, &document] { known_steps_ = document.step_count(); });
    connect(&document, &Document::edited, this, [this, &document] {
        if (std::exchange(known_steps_, document.step_count()) + 1 == document.step_count() && is_aiming())
            emit wanted();
    });
}

QString HideTool::hint() const { return tr("Drag over a face or a name to hide it. Esc when you are done."); }

QWidget* HideTool::make_options() {
    auto* chooser =
        described(new QComboBox, tr("Hide with"), tr("A black box leaves nothing; squares leave the colours"));
    chooser->addItem(tr("Black box"), "fill");
    chooser->addItem(tr("Squares"), "pixelate");
    connect(chooser, &QComboBox::activated, this, [this, chooser] {
        filter_ = chooser->currentData().toString().toStdString();
        emit options_settled();
    });
    connect(this, &HideTool::wanted, chooser, [this, chooser] {
        filter_ = document().selected_step()->filter->id;
        chooser->setCurrentIndex(chooser->findData(QString::fromStdString(filter_)));
    });
    return chooser;
}

void HideTool::drag(const Touch& touch) {
    if (box_) box_->setP2(touch.point);
}

void HideTool::release(const Touch& touch) {
    drag(touch);
    const std::optional<QLineF> box = std::exchange(box_, std::nullopt);
    const std::optional<MaskSpace> shown = space();
    if (!box || !shown || std::min(std::abs(box->dx()), std::abs(box->dy())) < touch.reach / 5) return;
    Shape shape =
        drawn_shape(Form::rectangle, to_plane(Touch{box->p1()}, *shown), to_plane(Touch{box->p2()}, *shown), *shown);
    shape.feather = 0;
    try {
        cover(shape);
    } catch (const UsageError& error) {
        emit refused(error.what());
    }
}

void HideTool::cover(const Shape& shape) {
    const Step* selected = document().selected_step();
    // One through which something shows is for another purpose.
    const bool joins = is_aiming() || (selected != nullptr && selected->filter->id == filter_ && selected->hides() &&
                                       selected->opacity == 1 && selected->blend == BlendMode::normal);
    Step step = joins ? *selected : Step(find_filter(filter_));
    Mask mask = step.mask;
    mask.push_back(shape);
    step.set_mask(mask);
    masks::check_hiding({&step, 1}, document().source().picture->image.info());
    std::vector<Step> steps = document().steps();
    const int index = joins ? document().selected() : document().step_count();
    (joins ? steps[index] : steps.emplace_back(step)) = step;
    document().edit(std::move(steps), index, tr("Hide a part"));
    document().select_shape(document().selected(), static_cast<int>(mask.size()) - 1);
}

void HideTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    if (!box_) return;
    QPainterPath outline;
    outline.addRect(to_canvas.mapRect(QRectF(box_->p1(), box_->p2()).normalized()));
    draw_outlined(painter, outline, theme::text, 1);
}

}  // namespace warpshop
