#include "ui/code/workshop.h"

#include <QFileInfo>
#include <QMenu>
#include <QPushButton>

#include "app/document/document.h"
#include "app/document/parameter_scale.h"
#include "app/kernels/nvidia_tools.h"
#include "gpu/bench/check.h"
#include "gpu/engine/plan.h"
#include "gpu/filters/registry.h"
#include "ui/canvas/canvas.h"
#include "ui/code/code_panel.h"
#include "ui/code/source_dialog.h"
#include "ui/lab/kernel_lab.h"
#include "ui/lab/lab_runner.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {
namespace {

QString as_sentence(QString text) { return text.replace(0, 1, text.left(1).toUpper()) + '.'; }

/// A file that takes only some values starts from those, so that the first thing one sees is no refusal.
Step within_limits(Step step, const KernelFile& file) {
    for (const auto& [id, values] : file.only) {
        const Value value = step.value(id);
        if (values.size() == 2 && std::holds_alternative<double>(value)) {
            const auto end = [&, &name = id](const Value& given) {
                return std::get<double>(checked_value(*find_parameter(*step.filter, name), given));
            };
            step.set(id, std::max(end(values[0]), std::min(step.number(id), end(values[1]))));
        } else if (std::ranges::count(values, value) == 0) {
            step.set(id, values.front());
        }
    }
    return step;
}

}  // namespace

Workshop::Workshop(const Workspace& workspace, KernelLab& lab, KernelLibrary& library)
    : QObject(&workspace.window),
      workspace_(workspace),
      lab_(lab),
      library_(library),
      panel_(new CodePanel(library_, &workspace.window)) {
    Document& document = workspace.document;
    add_buttons();
    library_.set_architecture(workspace.worker.status().architecture);
    connect(&workspace.worker, &RenderWorker::status_changed, this, [this](const RenderStatus& status) {
        library_.set_architecture(status.architecture);
        update_buttons();
    });
    connect(&library_, &KernelLibrary::catalogue_changed, &document, &Document::follow_catalogue);
    connect(&library_, &KernelLibrary::compiled, this, &Workshop::follow_compiler);
    connect(panel_, &CodePanel::saved, this, [this] { wanted_ = panel_->path(); });
    connect(panel_, &CodePanel::path_changed, this, &Workshop::update_buttons);
    connect(&document, &Document::steps_changed, this, &Workshop::update_buttons);
    connect(&document, &Document::selection_changed, this, &Workshop::update_buttons);
    connect(&workspace.canvas, &Canvas::frame_shown, this, &Workshop::follow_frame);
    connect(&lab.runner(), &LabRunner::failed, this, [this](const QString& cause) {
        if (lab_.runner().owner() == this) panel_->report(tr("It compiles, but was not checked: %1").arg(cause), true);
    });
    connect(&tools_, &JobQueue::failed, this,
            [this](const QString&, const QString& cause) { panel_->report(as_sentence(cause), true); });
    connect(&tools_, &JobQueue::activity_changed, this, &Workshop::update_buttons);
}

void Workshop::add_buttons() {
    race_ = panel_->add_button(tr("Race"), tr("Check and time it against the other variants"));
    difference_ =
        panel_->add_button(tr("Show Difference"), tr("Light up the pixels where it differs from the usual variant"));
    sanitize_ = panel_->add_button(tr("Find Faulty Line"),
                                   tr("Run it under compute-sanitizer, which names the line of a bad access"));
    connect(race_, &QPushButton::clicked, lab_.race_action(), &QAction::trigger);
    connect(difference_, &QPushButton::clicked, this, [this] { lab_.show_difference(); });
    connect(sanitize_, &QPushButton::clicked, this, &Workshop::find_faulty_line);
    update_buttons();
}

void Workshop::update_buttons() {
    const bool runs = step_on_trial() != nullptr;
    race_->setEnabled(runs);
    difference_->setEnabled(runs);
    sanitize_->setEnabled(runs && !tools_.is_busy());
}

void Workshop::add_menus(QMenu* menu) {
    QMenu* filters = menu->addMenu(tr("&New Filter"));
    QMenu* variants = menu->addMenu(tr("Write a &Variant"));
    filters->menuAction()->setToolTip(tr("Write a filter of your own, as a function of one pixel"));
    variants->menuAction()->setToolTip(tr("Write a CUDA kernel of your own for the selected step"));
    add_starters(filters, filter_starters());
    connect(variants, &QMenu::aboutToShow, this, [this, variants] {
        variants->clear();
        add_variant_starters(variants);
    });
    const auto follow = [this, filters, variants] {
        filters->menuAction()->setEnabled(workspace_.document.is_open());
        variants->menuAction()->setEnabled(workspace_.document.is_open() && workspace_.document.selected() >= 0);
    };
    connect(&workspace_.document, &Document::selection_changed, this, follow);
    follow();
}

void Workshop::offer_variant_starters() {
    auto* menu = new QMenu(&workspace_.window);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    add_variant_starters(menu);
    menu->popup(QCursor::pos());
}

void Workshop::add_variant_starters(QMenu* menu) {
    const Document& document = workspace_.document;
    const std::optional<ImageInfo> input = document.input_info(document.selected());
    workspace_.attempt([&] {
        if (!input) throw UsageError(tr("An earlier step cannot run.").toStdString());
        add_starters(menu, variant_starters(*document.selected_step(),
                                            with_depth(*input, working_depth(document.stack(), *input))));
    });
}

void Workshop::add_starters(QMenu* menu, const std::vector<Starter>& starters) {
    for (const Starter& starter : starters) {
        const auto start = [this, starter] {
            workspace_.attempt([&] {
                wanted_ = install_starter(starter, library_.folder());
                emit panel_wanted();
                panel_->open(wanted_);
            });
        };
        workspace_.add(
            menu, {tr("From %1").arg(starter.name), tr("Start a file of your own from this one"), {}, nullptr, false},
            [this, start] { panel_->confirm_leaving(start); });
    }
}

void Workshop::show_code(const FilterPointer& filter, const std::string& variant) {
    const Variant& shown = find_variant(*filter, variant);
    if (shown.is_missing) return workspace_.notices.tell(QString::fromStdString(shown.help));
    if (!shown.is_users()) return show_source(&workspace_.window, filter, variant);
    emit panel_wanted();
    panel_->open(QString::fromStdString(shown.source));
}

void Workshop::follow_compiler(const QString& path, bool is_in_use) {
    const bool is_wanted = path == wanted_;
    if (is_wanted) wanted_.clear();
    if (!is_in_use && (path != panel_->path() || !panel_->isVisible())) {
        const std::vector<Diagnostic> found = library_.diagnostics(path);
        const auto error = std::ranges::find_if(found, &Diagnostic::is_error);
        return workspace_.notices.tell(diagnostics_text(QFileInfo(path).fileName(), {*error}));
    }
    if (!is_in_use || path != panel_->path()) return;
    const UserCodePointer code = library_.code(path);
    if (code->file().is_variant() && workspace_.worker.status().processor == Processor::cpu) {
        return panel_->report(tr("It compiles. A variant runs only on an NVIDIA GPU; a filter also runs here."), false);
    }
    if (is_wanted && workspace_.document.is_open()) workspace_.attempt([&] { put_to_use(code->file()); });
    is_check_due_ = step_on_trial() != nullptr;
}

void Workshop::put_to_use(const KernelFile& file) {
    Document& document = workspace_.document;
    const std::string& filter = file.is_variant() ? file.of : file.id;
    if (document.find_step(filter) < 0) document.add_step(Step(find_filter(filter)));
    const int index = document.find_step(filter);
    Step step = document.steps()[index];
    step.enabled = true;
    if (file.is_variant() && step.variant != file.id) step = within_limits(with_variant(step, file.id), file);
    document.replace_step(index, step, tr("Use %1").arg(QFileInfo(file.path).fileName()));
}

const Step* Workshop::step_on_trial() const {
    const Step* step = workspace_.document.selected_step();
    if (step == nullptr || !step->enabled || step->variant == "auto" ||
        workspace_.worker.status().processor == Processor::cpu)
        return nullptr;
    const Variant& variant = find_variant(*step->filter, step->variant);
    return variant.role == Role::user && variant.source == panel_->path().toStdString() ? step : nullptr;
}

/// The picture comes first, as the check holds up the preview.
void Workshop::follow_frame(const FramePointer& frame) {
    if (frame->draft || step_on_trial() == nullptr || frame->request.scene.stack != workspace_.document.stack()) return;
    if (!std::exchange(is_check_due_, false)) return;
    const QString trouble = frame->fault.isEmpty() ? frame->error : frame->fault;
    trouble.isEmpty() ? check() : panel_->report(trouble + '.', true);
}

void Workshop::check() {
    if (lab_.runner().owner() != nullptr) return;
    panel_->report(tr("It compiles. Checking its result…"), false);
    lab_.runner().start(this, [this, step = *step_on_trial()](const Engine& engine, const ImageView& input,
                                                              const RaceControl& control) {
        return [this, step, result = check_step(engine.backend(), input, step, control.stop)] {
            const Step* now = step_on_trial();
            if (now == nullptr) return;
            // It was saved again meanwhile.
            if (now->filter != step.filter)
                return QTimer::singleShot(0, this, [this] {
                    if (step_on_trial() != nullptr) check();
                });
            show_check(result);
        };
    });
}

void Workshop::show_check(const CheckResult& result) {
    const QString remark = QString::fromStdString(result.remark);
    if (result.status == CheckStatus::ok)
        return panel_->report(tr("Correct, on this picture and on awkward sizes."), false);
    panel_->report((result.status == CheckStatus::wrong ? tr("Wrong: %1.") : tr("Not checked: %1.")).arg(remark), true);
}

void Workshop::find_faulty_line() {
    const Document& document = workspace_.document;
    const std::optional<ImageInfo> input = document.input_info(document.selected());
    if (!input) return;
    const Step& step = *step_on_trial();
    const Probe probe{step, with_depth(*input, working_depth(document.stack(), *input))};
    panel_->report(tr("Running it under compute-sanitizer…"), false);
    const auto work = [this, probe, path = panel_->path()](const std::stop_token& stop) {
        return [this, path, found = find_bad_access(probe, stop)] {
            if (path != panel_->path()) return;
            if (!found) return panel_->report(tr("compute-sanitizer finds no bad access."), false);
            panel_->report(found->line > 0 ? tr("Line %1: %2.").arg(found->line).arg(found->message) : found->message,
                           true, found);
        };
    };
    tools_.run({tr("Sanitizing…"), {}, false, work});
}

}  // namespace warpshop
