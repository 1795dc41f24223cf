#include "ui/window/status_bar.h"

#include <QHBoxLayout>
#include <QLocale>
#include <QProgressBar>
#include <QToolButton>

#include "app/document/document.h"
#include "app/document/job_queue.h"
#include "app/files/color.h"
#include "app/files/picture.h"
#include "ui/canvas/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/elided_label.h"
#include "ui/workspace/layout_switch.h"

namespace warpshop {

namespace {

QString pixel_text(const std::array<float, 4>& values, const ImageInfo& info, const QLocale& locale) {
    const QString channels = info.is_gray() ? "Y" : info.has_alpha ? "RGBA" : "RGB";
    QString text;
    for (int channel = 0; channel < channels.size(); ++channel) {
        const float value = values[channel];
        text += QStringLiteral("  %1 %2")
                    .arg(channels[channel])
                    .arg(info.depth() == Depth::f32 ? locale.toString(value, 'g', 5) : QString::number(value));
    }
    return text;
}

}  // namespace

StatusBar::StatusBar(const Workspace& workspace) : workspace_(workspace) {
    setSizeGripEnabled(false);
    device_ =
        add_field(new ElidedLabel, tr("Device"), tr("What filters the picture, and how the result reaches the screen"));
    reason_ = add_field(new ElidedLabel, tr("Reason"), {}, 1);
    reason_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    addPermanentWidget(make_job_field());
    readout_ = add_field(
        new ElidedLabel, tr("Pixel"),
        tr("The place and the stored values of the pixel under the pointer, in the result and in the source"));
    speed_ = add_field(new ElidedLabel, tr("Speed"), tr("Frames a second, and the time from input to painted frame"));
    result_ = add_field(new ElidedLabel, tr("Result"), {});
    zoom_ = add_field(plain_label(), tr("Zoom"), tr("At 100%, one pixel of the picture is one pixel of the screen"));
    speed_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    zoom_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    // So that the fields beside them keep still, and are not repainted with each frame.
    speed_->setFixedSize(fontMetrics().horizontalAdvance("000 fps · 00.0 ms") + 14, speed_->sizeHint().height());
    zoom_->setMinimumWidth(fontMetrics().horizontalAdvance("0000%") + 14);

    connect(&workspace.worker, &RenderWorker::status_changed, this, &StatusBar::show_status);
    connect(&workspace.canvas, &Canvas::frame_shown, this, &StatusBar::show_frame);
    connect(&workspace.canvas, &Canvas::readout_changed, this, &StatusBar::show_readout);
    connect(&workspace.canvas, &Canvas::frame_painted, this, &StatusBar::note_speed);
    connect(&workspace.canvas, &Canvas::zoom_changed, this, [this](double zoom) {
        zoom_->setText(tr("%1%").arg(locale().toString(zoom * 100, 'f', zoom < 0.1 ? 1 : 0)));
    });
    connect(&workspace.document, &Document::source_changed, this, &StatusBar::show_source);
    connect(&workspace.layout, &LayoutSwitch::changed, this,
            [this] { speed_->setVisible(workspace_.document.is_open() && !workspace_.layout.is_photo()); });
    show_status(workspace.worker.status());
    show_source();
}

QLabel* StatusBar::add_field(QLabel* label, const QString& name, const QString& tip, int stretch) {
    label->setObjectName(name);
    label->setToolTip(tip);
    addPermanentWidget(label, stretch);
    return label;
}

QWidget* StatusBar::make_job_field() {
    auto* field = new QWidget;
    auto* activity = new ElidedLabel;
    auto* progress = new QProgressBar;
    progress->setRange(0, 0);
    progress->setFixedSize(60, 6);
    progress->setAccessibleName(tr("Busy"));
    auto* cancel = icon_button("close", tr("Cancel"), tr("Stop opening or saving"));
    cancel->setFixedSize(18, 18);
    auto* row = new QHBoxLayout(field);
    row->setContentsMargins({});
    row->addWidget(activity);
    row->addWidget(progress);
    row->addWidget(cancel);
    field->hide();

    connect(cancel, &QToolButton::clicked, &workspace_.jobs, &JobQueue::cancel);
    connect(&workspace_.jobs, &JobQueue::activity_changed, field, [field, activity](const QString& text) {
        activity->setText(text);
        field->setVisible(!text.isEmpty());
    });
    return field;
}

void StatusBar::show_status(const RenderStatus& status) {
    const QString card = status.path == DisplayPath::cpu ? QString() : status.device + " · ";
    device_->setText(status.device.isEmpty() ? tr("Starting…") : card + status.path_name());
    reason_->setText(status.reason.simplified());
    reason_->setToolTip(status.reason.isEmpty() ? QString() : plain_tip(status.reason));
}

void StatusBar::show_frame(const FramePointer& frame) {
    speed_->setText(speed_text_);
    if (frame->draft || !frame->error.isEmpty() || frame->result.width == 0) return;
    const ImageInfo& info = frame->result;
    const QString channels = info.is_gray() ? tr("gray") : info.has_alpha ? "RGBA" : "RGB";
    const QString depth = info.depth() == Depth::f32 ? tr("float") : tr("%1-bit").arg(8 * info.sample_bytes());
    result_->setText(tr("%1 × %2 · %3 %4").arg(info.width).arg(info.height).arg(depth, channels));
}

void StatusBar::show_readout(const std::optional<PixelReadout>& readout) {
    if (!readout) return readout_->clear();
    QString text = QStringLiteral("%1, %2 ").arg(readout->x).arg(readout->y);
    if (scale_) {
        const auto length = [this](double place, double size) {
            return locale().toString((place - 0.5) * size, 'g', 5);
        };
        text += QStringLiteral("(%1, %2 %3) ")
                    .arg(length(readout->source_place.x, scale_->width),
                         length(readout->source_place.y, scale_->height), scale_->unit);
    }
    text += pixel_text(readout->values, readout->info, locale());
    if (readout->source_values)
        text += "   " + tr("source") + pixel_text(*readout->source_values, readout->source_info, locale());
    readout_->setText(text);
}

void StatusBar::note_speed(double latency_ms, double frames_per_second) {
    const QString latency = tr("%1 ms").arg(locale().toString(latency_ms, 'f', latency_ms < 100 ? 1 : 0));
    speed_text_ = frames_per_second > 0 ? tr("%1 fps · %2").arg(qRound(frames_per_second)).arg(latency) : latency;
}

void StatusBar::show_source() {
    const Document& document = workspace_.document;
    for (QLabel* label : {readout_, result_, zoom_}) label->setVisible(document.is_open());
    speed_->setVisible(document.is_open() && !workspace_.layout.is_photo());
    for (QLabel* label : {readout_, speed_, result_}) label->clear();
    if (!document.is_open()) return;
    scale_ = pixel_scale(document.source().picture->metadata);
    result_->setToolTip(plain_tip(tr("The size and format of the result. Colour profile: %1")
                                      .arg(profile_name(document.source().picture->metadata.profile))));
}

}  // namespace warpshop
