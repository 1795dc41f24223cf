#pragma once

#include "app/document/job_queue.h"
#include "app/render/frame.h"
#include "gpu/bench/baseline.h"
#include "gpu/engine/engine.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

class CodePanel;
class LabRunner;

/// Keeps the verdict on the panel's variant under its code. It checks on an engine of its own, so the preview goes on.
class TrialJudge : public QObject {
    Q_OBJECT

public:
    TrialJudge(const Workspace& workspace, LabRunner& runner, CodePanel& panel, QObject* parent);

    /// The selected step, if it runs the panel's file as its variant.
    const Step* step_on_trial() const;
    /// Drops the verdict, and any check that is under way.
    void stop();
    /// The same, and begins a check once the step's picture shows.
    void start_over();
    /// Adds what compute-sanitizer finds to the verdict.
    void find_faulty_line();
    bool is_busy() const { return jobs_.is_busy(); }

signals:
    void busy_changed();

private:
    void follow_frame(const FramePointer& frame);
    void follow_runner();
    void check();
    void show_verdict(const CheckResult& verdict, const QString& addition = {});

    Workspace workspace_;
    LabRunner& runner_;
    CodePanel& panel_;
    bool is_due_ = false;
    std::optional<CheckResult> verdict_;
    /// Only the jobs use it.
    std::optional<Engine> engine_;
    JobQueue jobs_;
};

}  // namespace warpshop
