#include "ui/lab/sweep_panel.h"

#include <QAction>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <cmath>
#include <set>

#include "app/document/document.h"
#include "app/timing/wording.h"
#include "gpu/core/error.h"
#include "ui/lab/lab_charts.h"
#include "ui/lab/record_charts.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

/// The part of a parameter's range where variants overtake each other, and that sweeps in seconds.
std::pair<double, double> usual_range(const Parameter& parameter, const ImageInfo& input) {
    constexpr double widest_radius = 1000;
    if (parameter.id == "threads") return {32, 1024};
    if (!parameter.choices.empty()) {
        const std::vector<Value> declared = sweep_values(parameter, parameter.min, parameter.max);
        return {std::get<double>(declared.front()), std::get<double>(declared.back())};
    }
    if (parameter.is_level) return {0, 1};
    if (parameter.unit != "px") return {parameter.min < -180 ? 0 : parameter.min, parameter.max};
    if (parameter.type != ParameterType::integer) return {parameter.min, std::min(parameter.max, 16.0)};
    // Beyond any radius it is a size or a place in the picture.
    if (parameter.max > widest_radius) return {1, std::min(input.width, input.height)};
    return {1, std::min(parameter.max, 64.0)};
}

/// The range may end in values that do not fit the step's others, as a black level above the white one.
std::vector<Value> fitting_values(const Step& step, const std::string& id, std::vector<Value> values,
                                  const ImageInfo& input, QString& omission) {
    const Value first = values.front();
    std::erase_if(values, [&](const Value& value) {
        Step trial = step;
        trial.set(id, value);
        try {
            output_info(trial, input);
        } catch (const UsageError& error) {
            omission =
                SweepPanel::tr("%1 %2 is left out (%3)").arg(id.c_str(), format_value(value).c_str(), error.what());
            return true;
        }
        return false;
    });
    // With none left, the sweep says why the first does not fit.
    return values.empty() ? std::vector{first} : values;
}

/// Why each curve that has a gap has it.
QStringList partly_skipped(const Sweep& sweep) {
    std::set<std::string> unexplained;
    for (const SweepPoint& point : sweep.points) {
        for (const Measurement& measurement : point.race.measurements) unexplained.insert(measurement.step.variant);
    }
    QStringList reasons;
    for (const SweepPoint& point : sweep.points) {
        for (const SkippedVariant& skipped : point.race.skipped) {
            if (unexplained.erase(skipped.variant) == 0) continue;
            reasons << SweepPanel::tr("%1 skips %2: %3")
                           .arg(skipped.variant.c_str(), format_value(point.value).c_str(), skipped.reason.c_str());
        }
    }
    return reasons;
}

}  // namespace

SweepPanel::SweepPanel(Document& document, RenderWorker& worker, LabRunner& runner, QWidget* parent)
    : RunPanel(document, runner, new CurvePlot, tr("Sweep %1"), parent),
      worker_(&worker),
      plot_(static_cast<CurvePlot*>(plot())),
      parameter_(new QComboBox),
      first_(new QDoubleSpinBox),
      last_(new QDoubleSpinBox) {
    setObjectName("sweep");
    setWindowTitle(tr("Sweep"));
    plot_->setAccessibleName(tr("Time against the parameter"));
    start_action()->setText(tr("&Sweep a Parameter"));
    start_action()->setToolTip(tr("Plot each variant's time against one parameter of the selected step"));
    start_action()->setShortcut(tr("Ctrl+Shift+R"));
    add_range_controls();

    connect(parameter_, &QComboBox::currentIndexChanged, this, &SweepPanel::propose_range);
    connect(&worker, &RenderWorker::status_changed, this, [this] {
        listed_ = nullptr;
        list_parameters();
    });
    for (const auto change : {&Document::steps_changed, &Document::selection_changed}) {
        connect(&document, change, this, &SweepPanel::list_parameters);
        connect(&document, change, this, &SweepPanel::place_marker);
    }
    connect(plot_, &CurvePlot::drag_began, &document, &Document::begin_drag);
    connect(plot_, &CurvePlot::dragged_to, this, &SweepPanel::move_slider);
    connect(plot_, &CurvePlot::drag_ended, &document, &Document::end_drag);
    list_parameters();
    show_result();
    update_controls();
}

void SweepPanel::add_range_controls() {
    describe(parameter_, tr("Swept parameter"), tr("The parameter to plot time against"));
    describe(first_, tr("First value"), tr("Where the sweep starts"));
    describe(last_, tr("Last value"), tr("Where the sweep ends"));
    auto* form = new QFormLayout;
    form->setSpacing(3);
    form->setContentsMargins(6, 0, 0, 0);
    form->addRow(tr("Vary"), parameter_);
    form->addRow(tr("from"), first_);
    form->addRow(tr("to"), last_);
    for (QWidget* field : std::initializer_list<QWidget*>{parameter_, first_, last_}) field->setFixedWidth(100);
    controls().addLayout(form, 0, 1, -1, 1);
}

bool SweepPanel::can_start() const { return parameter_->count() > 0; }

void SweepPanel::list_parameters() {
    const Step* step = document().selected_step();
    const FilterPointer filter = step == nullptr ? nullptr : step->filter;
    if (std::exchange(listed_, filter) == filter && filter != nullptr) return;
    parameter_->clear();
    if (filter != nullptr) {
        for (const Parameter& parameter : filter->parameters) {
            if (std::holds_alternative<double>(parameter.default_value)) {
                parameter_->addItem(QString::fromStdString(parameter.id));
            }
        }
        if (std::any_of(filter->variants.begin(), filter->variants.end(), [this](const Variant& variant) {
                return variant.takes_threads && worker_->status().unavailable_reason(variant).isEmpty();
            })) {
            parameter_->addItem("threads");
        }
        for (const Variant& variant : filter->variants) {
            for (const TuneConstant& constant : variant.constants) {
                const QString id = QString::fromStdString(constant.id);
                if (parameter_->findText(id) < 0 && worker_->status().unavailable_reason(variant).isEmpty())
                    parameter_->addItem(id);
            }
        }
    }
    for (QWidget* field : std::initializer_list<QWidget*>{parameter_, first_, last_}) field->setEnabled(can_start());
    update_controls();
}

void SweepPanel::propose_range() {
    const Step* step = document().selected_step();
    if (step == nullptr || parameter_->currentIndex() < 0) return;
    const Parameter parameter = swept_parameter(*step, parameter_->currentText().toStdString());
    const auto [first, last] =
        usual_range(parameter, document().input_info(document().selected()).value_or(ImageInfo()));
    for (QDoubleSpinBox* box : {first_, last_}) {
        box->setDecimals(parameter.type == ParameterType::integer ? 0 : 2);
        box->setRange(parameter.min, parameter.id == "threads" ? last : parameter.max);
    }
    first_->setValue(first);
    last_->setValue(last);
}

LabRunner::Task SweepPanel::make_task(const Step& step) {
    const std::string id = parameter_->currentText().toStdString();
    first_->interpretText();
    last_->interpretText();
    return [this, step, id, values = sweep_values(swept_parameter(step, id), first_->value(), last_->value()),
            state = cache()](const Engine& engine, const ImageView& input, const RaceControl& control) {
        RaceOptions options = lab_options(engine, {state});
        options.seconds = 0.15;
        QString omission;
        Sweep sweep = run_sweep(engine.backend(), input, step, id,
                                fitting_values(step, id, values, input.info, omission), options, control);
        return [this, result = Result{step, state, std::move(sweep)}, omission] {
            result_ = result;
            omission_ = omission;
            show_result();
        };
    };
}

std::vector<const Race*> SweepPanel::races() const {
    return result_ ? result_->sweep.races() : std::vector<const Race*>();
}

void SweepPanel::show_result() {
    place_marker();
    if (!result_) {
        offer_setup({});
        plot_->set_chart({});
        plot_->set_heading(tr("How does the time grow with a parameter?"),
                           tr("Select a step that has a slider and press Sweep. Each variant gets a curve."));
        return;
    }
    const auto& [step, state, sweep] = *result_;
    const Verdict best = judge_setups(races(), state, swept_variant(sweep, step, state));
    offer_setup(best);
    const QString verdict = best.fastest != nullptr ? best_setup_text(best, locale()) : sweep_verdict(sweep, state);
    const QString title = tr("%1 against %2").arg(step.filter->id.c_str(), sweep.parameter.c_str());
    const bool has_wrong_result = std::any_of(sweep.points.begin(), sweep.points.end(),
                                              [](const SweepPoint& point) { return point.race.has_wrong_result(); });
    QStringList details = {subject_text(), state == CacheState::cold ? tr("cold medians") : tr("hot medians")};
    if (!omission_.isEmpty()) details << omission_;
    details += partly_skipped(sweep);
    if (swept_step() >= 0) details << tr("click the plot to set %1").arg(sweep.parameter.c_str());
    CurveChart chart = sweep_chart(sweep, state);
    add_records(chart, records(), step, sweep.parameter, state);
    plot_->set_chart(std::move(chart));
    plot_->set_heading(verdict.isEmpty() ? title : title + " — " + verdict, details.join("  ·  "),
                       has_wrong_result ? Plot::Tone::problem : Plot::Tone::normal);
}

int SweepPanel::swept_step() const {
    const int index = result_ ? document().find_step(result_->step.filter->id) : -1;
    if (!result_ || index < 0) return -1;
    // A constant has a button instead, and a file may have dropped the parameter since.
    const std::string& id = result_->sweep.parameter;
    const Filter& filter = *document().steps()[index].filter;
    const auto is_swept = [&](const Parameter& parameter) {
        return parameter.id == id && std::holds_alternative<double>(parameter.default_value);
    };
    return id == "threads" || (!filter.is_missing && std::ranges::any_of(filter.parameters, is_swept)) ? index : -1;
}

void SweepPanel::place_marker() {
    const int index = swept_step();
    if (!result_ || index < 0) return plot_->set_marker(std::nullopt);
    const Step& step = document().steps()[index];
    if (result_->sweep.parameter != "threads") return plot_->set_marker(step.number(result_->sweep.parameter));
    plot_->set_marker(step.threads > 0 ? std::optional<double>(step.threads) : std::nullopt);
}

void SweepPanel::move_slider(double x) {
    const int index = swept_step();
    if (!result_ || index < 0) return;
    const auto& [id, points] = result_->sweep;
    if (id == "threads") {
        const auto distance = [x](const SweepPoint& point) { return std::abs(std::get<double>(point.value) - x); };
        return set_threads(index,
                           *std::min_element(points.begin(), points.end(), [&](const auto& one, const auto& other) {
                               return distance(one) < distance(other);
                           }));
    }
    const Parameter parameter = swept_parameter(document().steps()[index], id);
    const double rounded = parameter.type == ParameterType::integer ? std::round(x) : std::round(x * 100) / 100;
    document().set_value(index, id, std::clamp(rounded, parameter.min, parameter.max));
}

void SweepPanel::set_threads(int index, const SweepPoint& point) {
    const Step step = document().steps()[index];
    const auto is_shaped = [](const Measurement& measurement) { return measurement.step.threads != 0; };
    const auto& ran = point.race.measurements;
    if (std::any_of(ran.begin(), ran.end(),
                    [&](const auto& one) { return is_shaped(one) && one.step.variant == step.variant; })) {
        return document().set_value(index, "threads", point.value);
    }
    // The step's own variant has no such launch shape, so it changes to one that has.
    const auto shaped = std::find_if(ran.begin(), ran.end(), is_shaped);
    if (shaped == ran.end()) return;
    Step changed = with_variant(step, shaped->step.variant);
    changed.threads = shaped->step.threads;
    changed.enabled = true;
    document().replace_step(index, changed, tr("Set threads"));
}

}  // namespace warpshop
