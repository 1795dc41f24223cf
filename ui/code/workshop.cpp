#include "ui/code/workshop.h"

#include <QFileInfo>
#include <QMenu>
#include <QPushButton>

#include "app/document/document.h"
#include "app/render/render_worker.h"
#include "gpu/filters/registry.h"
#include "ui/code/code_panel.h"
#include "ui/code/machine_code_dialog.h"
#include "ui/code/source_dialog.h"
#include "ui/code/trial_judge.h"
#include "ui/lab/kernel_lab.h"
#include "ui/lab/step_input.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {

Workshop::Workshop(const Workspace& workspace, KernelLab& lab, KernelLibrary& library)
    : QObject(&workspace.window),
      workspace_(workspace),
      lab_(lab),
      library_(library),
      panel_(new CodePanel(library_, &workspace.window)),
      judge_(new TrialJudge(workspace, lab.runner(), *panel_, this)) {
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
    for (const auto change : {&CodePanel::saved, &CodePanel::path_changed})
        connect(panel_, change, judge_, &TrialJudge::stop);
    connect(panel_, &CodePanel::path_changed, this, &Workshop::update_buttons);
    connect(&document, &Document::steps_changed, this, &Workshop::update_buttons);
    connect(&document, &Document::selection_changed, this, &Workshop::update_buttons);
    connect(judge_, &TrialJudge::busy_changed, this, &Workshop::update_buttons);
}

void Workshop::add_buttons() {
    race_ = panel_->add_button(tr("Race"), tr("Check and time it against the other variants"));
    difference_ =
        panel_->add_button(tr("Show Difference"), tr("Light up the pixels where it differs from the usual variant"));
    sanitize_ = panel_->add_button(
        tr("Find Faulty Line"), tr("Run it under compute-sanitizer, which names the line of a bad access or a race"));
    machine_code_ = panel_->add_button(tr("Machine Code"), tr("Read the PTX and the SASS that it compiles to"));
    connect(machine_code_, &QPushButton::clicked, this, &Workshop::show_compiled_code);
    connect(race_, &QPushButton::clicked, lab_.race_action(), &QAction::trigger);
    connect(difference_, &QPushButton::clicked, this, [this] { lab_.show_difference(); });
    connect(sanitize_, &QPushButton::clicked, judge_, &TrialJudge::find_faulty_line);
    update_buttons();
}

void Workshop::update_buttons() {
    const bool runs = judge_->step_on_trial() != nullptr;
    race_->setEnabled(runs);
    difference_->setEnabled(runs);
    sanitize_->setEnabled(runs && !judge_->is_busy());
    machine_code_->setEnabled(library_.code(panel_->path()) != nullptr);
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
    const std::optional<ImageInfo> input = previewed_input(document);
    workspace_.attempt([&] {
        if (!input) throw UsageError(tr("An earlier step cannot run.").toStdString());
        add_starters(menu, variant_starters(*document.selected_step(), *input));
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
    update_buttons();
    if (path == panel_->path()) judge_->stop();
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
    if (code->file().is_variant()) judge_->start_over();
}

void Workshop::put_to_use(const KernelFile& file) {
    Document& document = workspace_.document;
    const std::string& filter = file.is_variant() ? file.of : file.id;
    if (document.find_step(filter) < 0) document.add_step(Step(find_filter(filter)));
    const int index = document.find_step(filter);
    Step step = document.steps()[index];
    step.enabled = true;
    if (file.is_variant() && step.variant != file.id) step = within_limits(with_variant(step, file.id));
    document.replace_step(index, step, tr("Use %1").arg(QFileInfo(file.path).fileName()));
}

void Workshop::show_compiled_code() {
    const UserCodePointer code = library_.code(panel_->path());
    workspace_.attempt([&] {
        const Step* step = judge_->step_on_trial();
        const KernelFile& file = code->file();
        show_machine_code(&workspace_.window, code,
                          step != nullptr ? *step : Step(find_filter(file.is_variant() ? file.of : file.id)),
                          workspace_.worker.status().architecture);
    });
}

}  // namespace warpshop
