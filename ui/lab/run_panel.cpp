#include "ui/lab/run_panel.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QGridLayout>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>

#include "app/document/document.h"
#include "app/timing/wording.h"
#include "gpu/core/error.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/lab/export_dialog.h"
#include "ui/lab/plot.h"
#include "ui/widgets/controls.h"

namespace warpshop {

RaceOptions lab_options(const Engine& engine, std::vector<CacheState> caches) {
    RaceOptions options{.caches = std::move(caches), .max_pixels = engine.max_pixels()};
    if (engine.backend().processor() == Processor::cuda) options.longest_reference_seconds = 0.5;
    return options;
}

QString export_name(const Document& document, const QString& what) {
    return QFileInfo(document.source().name).completeBaseName() + '-' + what;
}

RunPanel::RunPanel(Document& document, LabRunner& runner, Plot* plot, QString verb, QWidget* parent)
    : QWidget(parent),
      document_(&document),
      runner_(&runner),
      plot_(plot),
      verb_(std::move(verb)),
      start_action_(new QAction(this)),
      controls_(new QGridLayout),
      view_row_(new QHBoxLayout),
      start_button_(new QPushButton),
      progress_(new QProgressBar),
      cache_(new QComboBox),
      export_button_(new QPushButton(tr("Export…"))),
      import_button_(new QPushButton(tr("Import…"))),
      use_button_(new QPushButton) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 4, 4, 4);
    layout->addLayout(controls_);
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(plot_);
    layout->addWidget(scroller, 1);
    add_controls();
    follow_runner();

    connect(start_action_, &QAction::triggered, this, [this] {
        if (const Step* step = document_->selected_step()) start(make_task(*step));
    });
    connect(use_button_, &QPushButton::clicked, this, &RunPanel::use_offer);
    connect(&document, &Document::steps_changed, this, [this] { update_controls(); });
    connect(&document, &Document::selection_changed, this, [this] { update_controls(); });
    // What was measured may be of code that has changed since.
    connect(&document, &Document::steps_changed, this, [this, outdated = size_t{0}]() mutable {
        const size_t now = std::ranges::count_if(rows(), is_outdated, &TimingRow::measurement);
        if (std::exchange(outdated, now) != now && !is_running()) show_result();
    });
    connect(&document, &Document::source_changed, this, [this] {
        forget_result();
        show_result();
    });
}

void RunPanel::add_controls() {
    auto* logarithmic = new QCheckBox(tr("Log scale"));
    logarithmic->setChecked(true);
    plot_->set_logarithmic(true);
    cache_->addItems({tr("Cold cache"), tr("Hot cache")});
    start_button_->setProperty("primary", true);
    progress_->setTextVisible(false);
    progress_->setFixedHeight(6);
    progress_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    describe(start_button_, tr("Start or cancel"), tr("Check and time every variant of the selected step"));
    describe(progress_, tr("Progress"), tr("The preview pauses until the run ends"));
    describe(cache_, tr("Cache"),
             tr("Cold: the cache is emptied before each run.\nHot: each run follows one just like it."));
    describe(logarithmic, tr("Log scale"), tr("Show equal ratios of time as equal distances"));
    describe(export_button_, tr("Export"), tr("Save the plot as PNG or PDF, or the figures as CSV"));

    describe(import_button_, tr("Import"), tr("Lay the times of a CSV, such as another card's, beside these"));

    controls_->setSpacing(3);
    controls_->setColumnMinimumWidth(0, 118);
    int row = 1;
    for (QWidget* control : std::initializer_list<QWidget*>{start_button_, progress_, cache_})
        controls_->addWidget(control, row++, 0);
    view_row_->addWidget(logarithmic);
    controls_->addLayout(view_row_, row++, 0);
    auto* files = new QHBoxLayout;
    files->addWidget(export_button_);
    files->addWidget(import_button_);
    controls_->addLayout(files, row++, 0);
    describe(use_button_, tr("Use the best"), tr("Give the step the values that were fastest"));
    use_button_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    use_button_->hide();
    controls_->addWidget(use_button_, row++, 0);
    controls_->setRowStretch(row, 1);

    connect(start_button_, &QPushButton::clicked, this,
            [this] { is_running() ? runner_->cancel() : start_action_->trigger(); });
    connect(logarithmic, &QCheckBox::toggled, plot_, &Plot::set_logarithmic);
    connect(cache_, &QComboBox::currentIndexChanged, this, [this] { show_result(); });
    connect(export_button_, &QPushButton::clicked, this,
            [this] { ask_and_export(this, export_name(*document_, objectName()), rows(), plot_); });
    connect(import_button_, &QPushButton::clicked, this,
            [this] { records_.empty() ? import_records() : set_records({}); });
    connect(&reader_, &JobQueue::failed, this,
            [this](const QString& headline, const QString& cause) { show_error(this, headline, cause); });
}

void RunPanel::import_records() {
    ask_file_to_open(this, tr("Import Timings"), {tr("Timings as CSV (*.csv *.CSV)")}, [this](const QString& path) {
        const auto read = [this, path](const std::stop_token&) {
            return [this, imported = load_records(path)] { set_records(imported); };
        };
        reader_.run({tr("Reading…"), tr("The timings were not imported."), false, read});
    });
}

void RunPanel::set_records(std::vector<Record> imported) {
    records_ = std::move(imported);
    import_button_->setText(records_.empty() ? tr("Import…") : tr("Drop"));
    show_result();
}

void RunPanel::follow_runner() {
    connect(runner_, &LabRunner::running_changed, this, [this] { update_controls(); });
    connect(runner_, &LabRunner::progressed, this, [this](double done, const QString& activity) {
        if (!is_running()) return;
        progress_->setValue(qRound(100 * done));
        plot_->set_heading(tr("Measuring, %1%. The preview is paused.").arg(progress_->value()), activity);
    });
    connect(runner_, &LabRunner::cancelled, this, [this] {
        if (is_running()) show_result();
    });
    connect(runner_, &LabRunner::failed, this, [this](const QString& message) {
        if (!is_running()) return;
        forget_result();
        show_result();
        plot_->set_heading(tr("Nothing was measured"), message, Plot::Tone::problem);
    });
}

void RunPanel::start(LabRunner::Task task) { runner_->start(this, std::move(task)); }

void RunPanel::offer_setup(const Verdict& verdict) {
    const bool has_offer = verdict.fastest != nullptr && !is_outdated(*verdict.fastest);
    offer_ = has_offer ? std::optional(verdict.fastest->step) : std::nullopt;
    use_button_->setVisible(has_offer);
    if (has_offer) use_button_->setText(tr("Use %1").arg(QString::fromStdString(format_setup(verdict.fastest->step))));
}

void RunPanel::use_offer() {
    const int index = offer_ ? document_->find_step(offer_->filter->id) : -1;
    if (!offer_ || index < 0) return;
    try {
        Step step = with_variant(document_->steps()[index], offer_->variant);
        step.threads = offer_->threads;
        step.blocks = offer_->blocks;
        for (const auto& [id, value] : offer_->tuning) step.set(id, 1.0 * value);
        step.enabled = true;
        document_->replace_step(index, step, use_button_->text());
    } catch (const UsageError& error) {
        show_error(this, tr("The values cannot be used."), error.what());
    }
}

void RunPanel::update_controls() {
    const Step* step = document_->is_open() ? document_->selected_step() : nullptr;
    start_action_->setEnabled(step != nullptr && runner_->owner() == nullptr && can_start());
    start_button_->setEnabled(start_action_->isEnabled() || is_running());
    const QString filter = step == nullptr ? QString() : QString::fromStdString(step->filter->id);
    start_button_->setText(is_running() ? tr("Cancel") : verb_.arg(filter).trimmed());
    if (!is_running()) progress_->reset();
    export_button_->setEnabled(!is_running() && !races().empty());
}

std::vector<TimingRow> RunPanel::rows() const {
    std::vector<TimingRow> rows;
    for (const Race* race : races()) {
        for (const Measurement& measurement : race->measurements)
            rows.push_back({document_->source().name, measurement});
    }
    return rows;
}

QString RunPanel::subject_text() const {
    const std::vector<const Race*> all = races();
    for (const Race* race : all) {
        if (race->measurements.empty()) continue;
        const Measurement& first = race->measurements.front();
        const auto throttled = std::ranges::find_if(all, [](const Race* one) { return was_throttled(*one); });
        const QString clocks = clocks_text(throttled == all.end() ? *race : **throttled);
        return picture_text(first.input) + ", " + QString::fromStdString(first.device) +
               (clocks.isEmpty() ? QString() : ", " + clocks);
    }
    return {};
}

CacheState RunPanel::cache() const { return cache_->currentIndex() == 0 ? CacheState::cold : CacheState::hot; }

}  // namespace warpshop
