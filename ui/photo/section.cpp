#include "ui/photo/section.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLocale>
#include <QRegularExpression>
#include <QToolButton>

#include "app/document/document.h"
#include "app/document/parameter_scale.h"
#include "gpu/filters/develop/white.h"
#include "gpu/filters/registry.h"
#include "ui/stack/number_editor.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/field_grid.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

/// A number that has not changed costs no repaint, and one that is being typed stays.
std::function<void()> shower(ValueEditor* editor, const std::function<Value()>& get) {
    return [editor, get, shown = std::optional<Value>()]() mutable {
        const Value value = get();
        if (std::exchange(shown, value) != value) editor->show_value(value, {});
    };
}

}  // namespace

Section::Section(const Workspace& workspace, const QString& title, Scope scope)
    : workspace_(workspace),
      scope_(scope),
      naming_{.id = {}, .label = (scope == Scope::group ? tr("Local %1").arg(title) : title).toStdString(), .help = {}},
      curves_(find_filter("curves")),
      header_(new QHBoxLayout),
      heading_(described(new QToolButton, naming_.label.c_str(), tr("Show or hide these controls"))),
      reset_button_(
          icon_button("reset", control_name(naming_, tr("Reset").toStdString()), tr("Put these values back"))),
      body_(new QWidget),
      form_(new FieldGrid(body_)),
      reset_([this] { reset_values(); }) {
    heading_->setObjectName("heading");
    heading_->setText(title);
    heading_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    heading_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    header_->addWidget(heading_);
    header_->addWidget(reset_button_);
    form_->setContentsMargins(2, 0, 0, 4);
    form_->setVerticalSpacing(1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(header_);
    column->addWidget(body_);
    connect(heading_, &QToolButton::clicked, this, [this] { set_unfolded(body_->isHidden()); });
    connect(reset_button_, &QToolButton::clicked, this, [this] { workspace_.attempt(reset_); });
    set_unfolded(true);
}

ValueEditor* Section::add_editor(const Parameter& parameter) {
    ValueEditor* editor = make_value_editor(parameter.type == ParameterType::points ? *curves_ : naming_,
                                            declarations_.emplace_back(parameter));
    parameter.type == ParameterType::points ? form_->add_row(editor)
                                            : form_->add_row(parameter_label(parameter.label.c_str()), editor);
    connect(editor, &ValueEditor::drag_began, &workspace_.document, &Document::begin_drag);
    connect(editor, &ValueEditor::drag_ended, &workspace_.document, &Document::end_drag);
    return editor;
}

ValueEditor* Section::add(const Slider& slider) {
    resets_also(slider.filter, slider.parameter);
    return add(
        slider, [this, slider] { return panel_values(steps(), slider.filter).number(slider.parameter); },
        [this, slider](double value, const QString& description) {
            set(slider.filter, {{slider.parameter, value}}, description);
        });
}

ValueEditor* Section::add(const Slider& slider, const std::function<double()>& get,
                          const std::function<void(double, const QString&)>& set) {
    const Step neutral = neutral_step(slider.filter);
    const bool is_whole = slider.most - slider.least >= 100;
    const auto shown = [slider, steps = is_whole ? 1 : 100](double value) {
        return std::round((value - slider.origin) / slider.unit * steps) / steps + 0.0;
    };
    const QString help = QString::fromStdString(find_parameter(*neutral.filter, slider.parameter)->help);
    // A help that speaks of the filter's own numbers would mislead here.
    const bool has_other_numbers = help.contains(QRegularExpression("[1-9]"));
    ValueEditor* editor = add_editor({slider.parameter, slider.label.toStdString(),
                                      has_other_numbers ? neutral.filter->help : help.toStdString(),
                                      is_whole ? ParameterType::integer : ParameterType::real,
                                      shown(neutral.number(slider.parameter)), slider.least, slider.most});
    qobject_cast<NumberEditor*>(editor)->show_as_photo_slider(slider.track);
    on_refresh(shower(editor, [get, shown] { return shown(get()); }));
    connect(editor, &ValueEditor::edited, this, [=, this](const Value& value) {
        const double number = std::get<double>(value);
        // A press on the handle must not round a finer value.
        if (number == shown(get())) return;
        const QString description =
            QStringLiteral("%1 %2").arg(control_name(naming_, slider.label.toStdString()), locale().toString(number));
        workspace_.attempt([&] { set(std::round((slider.origin + number * slider.unit) * 1e6) / 1e6, description); });
    });
    return editor;
}

ValueEditor* Section::add(const QString& label, const std::string& filter, const std::string& parameter) {
    resets_also(filter, parameter);
    Parameter declared = *find_parameter(*find_filter(filter), parameter);
    declared.label = label.toStdString();
    ValueEditor* editor = add_editor(declared);
    on_refresh(shower(editor, [this, filter, parameter] {
        const Step step = panel_values(steps(), filter);
        const bool is_white = step.capture.sensor() != nullptr && (parameter == "kelvin" || parameter == "tint");
        return is_white ? filters::develop::with_white_stated(step).value(parameter) : step.value(parameter);
    }));
    connect(editor, &ValueEditor::edited, this, [=, this](const Value& value) {
        if (filter != "develop") return set(filter, {{parameter, value}}, control_name(naming_, declared.label));
        // Its white's name and numbers replace each other.
        workspace_.attempt([&] { workspace_.document.set_value(0, parameter, value); });
    });
    return editor;
}

void Section::add_row(QWidget* widget) { form_->add_row(widget); }

void Section::add_to_heading(QWidget* widget) {
    widget->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    header_->insertWidget(1, widget);
}

void Section::add_section(Section* part) {
    part->heading_->setObjectName("subheading");
    add_row(part);
    parts_.push_back(part);
}

void Section::set_row_visible(QWidget* editor, bool visible) {
    if (editor->isHidden() == visible) form_->set_row_visible(editor, visible);
}

void Section::refresh() const {
    for (const auto& show : refreshers_) show();
    for (const Section* part : parts_) part->refresh();
}

void Section::set_unfolded(bool unfolded) {
    body_->setVisible(unfolded);
    heading_->setIcon(theme::icon(unfolded ? "down" : "right"));
}

void Section::set_reset(const std::function<void()>& reset) {
    reset_ = reset;
    reset_button_->setVisible(reset != nullptr);
}

int Section::group() const {
    const Step* selected = workspace_.document.selected_step();
    return scope_ == Scope::group && selected != nullptr && selected->is_group() ? workspace_.document.selected()
                                                                                 : whole_picture;
}

std::span<const Step> Section::steps() const {
    if (scope_ == Scope::picture) return workspace_.document.steps();
    return group() == whole_picture ? std::span<const Step>() : workspace_.document.steps()[group()].members;
}

void Section::set(const std::string& filter, const NamedValues& values, const QString& description) {
    // A number that was being typed is entered when its group is already gone.
    if (!workspace_.document.is_open() || (scope_ == Scope::group && group() == whole_picture)) return;
    workspace_.attempt([&] { adjust(workspace_.document, group(), filter, values, description); });
}

void Section::reset_in(std::vector<Step>& steps) const {
    for (const auto& [filter, parameter] : values_) {
        if (panel_step(steps, filter) >= 0)
            set_panel_values(steps, filter, {{parameter, neutral_step(filter).value(parameter)}});
    }
    for (const Section* part : parts_) part->reset_in(steps);
}

void Section::reset_values() {
    Document& document = workspace_.document;
    std::vector<Step> steps = document.steps();
    reset_in(group() == whole_picture ? steps : steps[group()].members);
    document.edit(std::move(steps), document.selected(), tr("Reset %1").arg(naming_.label.c_str()));
}

}  // namespace warpshop
