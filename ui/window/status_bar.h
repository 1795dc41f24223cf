#pragma once

#include <QStatusBar>

#include "app/files/measured.h"
#include "app/render/frame.h"
#include "ui/workspace/workspace.h"

class QLabel;

namespace warpshop {

/// Who does the work and why, the job under way, the pixel under the pointer, the speed, and what the result is.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(const Workspace& workspace);

private:
    QLabel* add_field(QLabel* label, const QString& name, const QString& tip, int stretch = 0);
    QWidget* make_job_field();
    void show_status(const RenderStatus& status);
    void show_frame(const FramePointer& frame);
    void show_readout(const std::optional<PixelReadout>& readout);
    void note_speed(double latency_ms, double frames_per_second);
    void show_source();

    Workspace workspace_;
    QLabel* device_;
    QLabel* reason_;
    QLabel* readout_;
    QLabel* speed_;
    QLabel* result_;
    QLabel* zoom_;
    QString speed_text_;
    std::optional<PixelScale> scale_;
};

}  // namespace warpshop
