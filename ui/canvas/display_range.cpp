#include "ui/canvas/display_range.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QLabel>

#include "ui/canvas/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

namespace warpshop {

DisplayRange::DisplayRange(Canvas& canvas)
    : canvas_(canvas),
      low_(described(new NumberBox, tr("Display range: Black"), tr("The value that is shown as black"))),
      high_(described(new NumberBox, tr("Display range: White"), tr("The value that is shown as white"))),
      automatic_(described(new QCheckBox(tr("Auto")), tr("Display range: Auto"),
                           tr("Follow the result's values, without the darkest and the brightest thousandth"))) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(2, 0, 6, 0);
    for (QWidget* part : std::initializer_list<QWidget*>{low_, plain_label(tr("to"), "muted"), high_, automatic_})
        row->addWidget(part);
    for (NumberBox* box : {low_, high_}) {
        box->setRange(-1e15, 1e15);
        connect(box, &QDoubleSpinBox::valueChanged, this, &DisplayRange::take_typed);
        connect(box, &QDoubleSpinBox::editingFinished, this, [this, box] {
            if (box->hasFocus()) canvas_.setFocus();
        });
    }
    automatic_->setChecked(true);
    connect(automatic_, &QCheckBox::clicked, this,
            [this](bool is_on) { is_on ? canvas_.set_display_range(std::nullopt) : take_typed(); });
    connect(&canvas, &Canvas::frame_shown, this, &DisplayRange::follow);
}

void DisplayRange::set_in_use(bool in_use) {
    in_use_ = in_use;
    automatic_->setChecked(true);
    canvas_.set_display_range(in_use ? std::nullopt : std::optional(ValueRange()));
}

void DisplayRange::follow(const FramePointer& frame) {
    if (!in_use_ || !frame || frame->draft || frame->extent.count == 0 ||
        frame->request.scene.source != canvas_.scene().source)
        return;
    const bool has_other_units = std::exchange(full_scale_, frame->result.full_scale()) != frame->result.full_scale();
    const ValueRange range = frame->request.scene.view.range;
    const bool has_moved = std::exchange(shown_, range) != range && automatic_->isChecked();
    // Typed values are levels, which mean the same in the next picture.
    if (has_other_units && !automatic_->isChecked()) return take_typed();
    if (has_other_units || has_moved || low_->value() == high_->value()) show_range();
}

void DisplayRange::take_typed() {
    const ValueRange range{static_cast<float>(low_->value() / full_scale_),
                           static_cast<float>(high_->value() / full_scale_)};
    automatic_->setChecked(false);
    // The other end may be typed next.
    if (range.high > range.low) canvas_.set_display_range(range);
}

void DisplayRange::show_range() {
    const auto [low, high] = shown_;
    for (const auto& [box, fraction] : {std::pair(low_, low), {high_, high}}) {
        const QSignalBlocker quiet(box);
        box->setValue(QString::number(fraction * full_scale_, 'g', 5).toDouble());
    }
}

}  // namespace warpshop
