#include "ui/code/trial_judge.h"

#include "app/document/document.h"
#include "app/kernels/nvidia_tools.h"
#include "gpu/bench/check.h"
#include "gpu/bench/own_code.h"
#include "ui/canvas/canvas.h"
#include "ui/code/code_panel.h"
#include "ui/lab/lab_runner.h"
#include "ui/lab/step_input.h"

namespace warpshop {

TrialJudge::TrialJudge(const Workspace& workspace, LabRunner& runner, CodePanel& panel, QObject* parent)
    : QObject(parent), workspace_(workspace), runner_(runner), panel_(panel) {
    connect(&workspace.canvas, &Canvas::frame_shown, this, &TrialJudge::follow_frame);
    connect(&runner, &LabRunner::running_changed, this, &TrialJudge::follow_runner);
    connect(&jobs_, &JobQueue::activity_changed, this, &TrialJudge::busy_changed);
    connect(&jobs_, &JobQueue::failed, this, [this](const QString& headline, const QString& cause) {
        verdict_ ? show_verdict(*verdict_, headline.arg(cause)) : panel_.report(headline.arg(cause), true);
    });
}

const Step* TrialJudge::step_on_trial() const {
    const Step* step = workspace_.document.selected_step();
    if (step == nullptr || !step->enabled || step->variant == "auto" ||
        workspace_.worker.status().processor == Processor::cpu)
        return nullptr;
    const Variant& variant = find_variant(*step->filter, step->variant);
    return variant.role == Role::user && variant.source == panel_.path().toStdString() ? step : nullptr;
}

void TrialJudge::stop() {
    jobs_.cancel();
    verdict_.reset();
    is_due_ = false;
}

void TrialJudge::start_over() {
    stop();
    is_due_ = true;
    // A version that is saved again unchanged brings no new frame.
    if (workspace_.canvas.is_settled()) follow_frame(workspace_.canvas.frame());
}

void TrialJudge::follow_frame(const FramePointer& frame) {
    if (frame->draft || step_on_trial() == nullptr || frame->request.scene.stack != workspace_.document.stack()) return;
    if (runner_.owner() != nullptr || !std::exchange(is_due_, false)) return;
    if (!frame->fault.isEmpty())
        return show_verdict({.status = CheckStatus::wrong, .remark = frame->fault.toStdString()});
    frame->error.isEmpty() ? check() : panel_.report(frame->error + '.', true);
}

/// A race has the card to itself, and may find a fault that stands for the code.
void TrialJudge::follow_runner() {
    if (runner_.owner() != nullptr) {
        is_due_ = is_due_ || (jobs_.is_busy() && !verdict_);
        return jobs_.cancel();
    }
    const Step* step = step_on_trial();
    if (step == nullptr) return;
    if (std::exchange(is_due_, false)) return check();
    const std::optional<CheckResult> known = code_of(*step)->verdict(*step->filter);
    if (known && known->is_wrong() && verdict_ && !verdict_->is_wrong()) show_verdict(*known);
}

void TrialJudge::check() {
    panel_.report(tr("It compiles. Checking it over all that its header declares…"), false);
    const auto work = [this, step = *step_on_trial(), input = StepInput(workspace_.document, Processor::cuda),
                       pixels = workspace_.document.max_pixels()](const std::stop_token& stop) {
        if (!engine_) engine_.emplace(EngineOptions{.device = {DeviceChoice::Kind::cuda}, .max_pixels = pixels});
        Engine& engine = *engine_;
        const CheckResult verdict = check_step(engine.backend(), input.make(engine, stop)->view(), step, stop);
        engine.release_memory();
        return [this, verdict] { show_verdict(verdict); };
    };
    jobs_.run({tr("Checking…"), tr("It compiles, but was not checked: %1."), false, work});
}

void TrialJudge::show_verdict(const CheckResult& verdict, const QString& addition) {
    verdict_ = verdict;
    const QString form = verdict.status == CheckStatus::ok ? tr("Correct: %1.")
                         : verdict.is_wrong()              ? tr("Wrong: %1.")
                                                           : tr("Not checked: %1.");
    const QString text = form.arg(QString::fromStdString(verdict.remark));
    panel_.report(addition.isEmpty() ? text : text + '\n' + addition, verdict.is_wrong(), verdict.lines);
}

void TrialJudge::find_faulty_line() {
    const std::optional<ImageInfo> input = previewed_input(workspace_.document);
    if (!input) return;
    const CheckResult before =
        verdict_.value_or(CheckResult{.remark = tr("its picture has not been shown").toStdString()});
    show_verdict(before, tr("Running it under compute-sanitizer…"));
    const auto work = [this, before, probe = Probe{*step_on_trial(), *input}](const std::stop_token& stop) {
        return [this, before, step = probe.step, found = find_fault(probe, stop)] {
            if (!found) return show_verdict(before, tr("compute-sanitizer finds no bad access and no race."));
            const CheckResult fault{
                .status = CheckStatus::wrong, .remark = found->sentence().toStdString(), .lines = found->lines};
            code_of(step)->record(*step.filter, fault);
            if (!before.is_wrong()) return show_verdict(fault);
            show_verdict({.status = before.status, .remark = before.remark, .lines = fault.lines},
                         found->sentence() + '.');
        };
    };
    jobs_.run({tr("Sanitizing…"), tr("No line was found: %1."), false, work});
}

}  // namespace warpshop
