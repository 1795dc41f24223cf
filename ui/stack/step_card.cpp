#include "ui/stack/step_card.h"

#include <QApplication>
#include <QCheckBox>
#include <QHBoxLayout>
#include <QMouseEvent>
#include <QPushButton>
#include <QSlider>
#include <QStyle>
#include <QToolButton>

#include <algorithm>
#include "app/document/document.h"
#include "app/document/parameter_scale.h"
#include "gpu/core/error.h"
#include "gpu/filters/develop/white.h"
#include "ui/stack/blend_editor.h"
#include "ui/stack/input_survey.h"
#include "ui/stack/levels_plot.h"
#include "ui/stack/value_editor.h"
#include "ui/stack/variant_editor.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/elided_label.h"
#include "ui/widgets/field_grid.h"
#include "ui/widgets/theme.h"

namespace warpshop {

StepCard::StepCard(Document& document, const Step& step)
    : document_(document), step_(step), title_(new QCheckBox), summary_(new ElidedLabel) {
    const Filter& filter = *step.filter;
    const QString label = QString::fromStdString(filter.label);
    setObjectName("step");
    title_->setObjectName("title");
    title_->setText(without_mnemonics(label));
    describe(title_, label, QString::fromStdString(filter.help) + '\n' + tr("The box switches this step on and off."));
    summary_->setToolTip(tr("Drag to move this step"));
    auto* reset_button = icon_button("reset", control_name(filter, tr("Reset").toStdString()),
                                     tr("Put every value back to its default"));
    fold_ = icon_button("right", control_name(filter, tr("Controls").toStdString()),
                        tr("Show or hide this step's controls"));

    blend_button_ = icon_button("mask", control_name(filter, tr("Blend and mask").toStdString()),
                                tr("Show or hide this step's opacity, blend mode and mask"));
    blend_button_->setCheckable(true);

    auto* header = new QHBoxLayout;
    header->setSpacing(2);
    header->addWidget(title_);
    header->addSpacing(6);
    header->addWidget(summary_, 1);
    header->addWidget(blend_button_);
    header->addWidget(reset_button);
    header->addWidget(fold_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 2, 4, 2);
    column->setSpacing(0);
    column->addLayout(header);
    if (settings_of(filter).empty()) blend_button_->hide();
    blend_button_->setChecked(step != bare(step));

    connect(title_, &QCheckBox::clicked, this, [this](bool on) {
        document_.set_enabled(index_, on);
        if (step_.enabled == on) return;
        title_->setChecked(true);
        emit refused(tr("A RAW cannot be shown without Develop."));
    });
    connect(blend_button_, &QToolButton::clicked, this, [this] {
        set_unfolded(true);
        refresh();
    });
    connect(reset_button, &QToolButton::clicked, this, &StepCard::reset);
    connect(fold_, &QToolButton::clicked, this, [this] { set_unfolded(body_ == nullptr || body_->isHidden()); });
}

void StepCard::show_step(int index, const std::optional<ImageInfo>& input, const RenderStatus& status) {
    const Step& step = document_.steps()[index];
    index_ = index;
    follow_input();
    if (input && step == step_ && step.capture.facts == step_.capture.facts && input == input_ && status == status_)
        return show_blending();
    if (step_ == bare(step_) && step != bare(step)) blend_button_->setChecked(true);
    step_ = step;
    input_ = input;
    status_ = status;
    refresh();
}

void StepCard::set_selected(bool selected) {
    show_blending();
    if (property("selected").toBool() == selected) return;
    setProperty("selected", selected);
    style()->polish(this);
    update();
}

void StepCard::set_unfolded(bool unfolded) {
    if (unfolded && body_ == nullptr) make_controls();
    if (body_ == nullptr || body_->isHidden() != unfolded) return;
    body_->setVisible(unfolded);
    fold_->setIcon(theme::icon(unfolded ? "down" : "right"));
    refresh();
}

void StepCard::set_showing_variants(bool showing) {
    if (std::exchange(shows_variants_, showing) != showing) refresh();
}

void StepCard::focus_first_control() {
    for (const ValueEditor* editor : editors_) {
        for (QWidget* control : editor->findChildren<QSlider*>()) {
            if (control->isVisible()) return control->setFocus();
        }
    }
    title_->setFocus();
}

void StepCard::add_survey(FieldGrid* form) {
    const std::vector<Parameter>& parameters = step_.filter->parameters;
    if (plot_ == nullptr && std::ranges::count(parameters, ParameterType::points, &Parameter::type) == 0) return;
    survey_ = new InputSurvey(document_, this);
    for (ValueEditor* editor : editors_) connect(survey_, &InputSurvey::surveyed, editor, &ValueEditor::show_survey);
    if (plot_ == nullptr) return;
    connect(survey_, &InputSurvey::surveyed, plot_, &LevelsPlot::show_survey);
    if (step_.filter->id == "levels") add_auto_levels(form);
}

void StepCard::add_auto_levels(FieldGrid* form) {
    auto* button = described(new QPushButton(tr("Auto")), control_name(*step_.filter, tr("Auto").toStdString()),
                             tr("Set black and white so that a thousandth of the samples lies beyond each"));
    button->setEnabled(false);
    form->add_row(QString(), button);
    const auto bulk = std::make_shared<ValueRange>();
    connect(survey_, &InputSurvey::surveyed, button, [button, bulk](const Survey& survey) {
        *bulk = survey.bulk;
        button->setEnabled(true);
    });
    connect(button, &QPushButton::clicked, this, [this, bulk] {
        Step step = step_;
        const Parameter& black = step.filter->parameters.front();
        const ParameterScale scale(black, input_, *bulk);
        step.set("black", scale.rounded(scale.min()));
        step.set("white", scale.rounded(scale.everyday_max()));
        step.enabled = true;
        document_.replace_step(index_, step, tr("Automatic levels"));
    });
}

void StepCard::follow_input() {
    if (survey_ != nullptr && index_ >= 0 && index_ < document_.step_count() && !body_->isHidden())
        survey_->follow(index_);
}

void StepCard::show_automatic_size() {
    if (step_.filter->warp == nullptr || !input_) return;
    try {
        const ImageInfo output = output_info(step_, *input_);
        for (size_t index = 0; index < editors_.size(); ++index) {
            const std::string& id = step_.filter->parameters[index].id;
            if (id == "width" || id == "height")
                editors_[index]->show_automatic_length(id == "width" ? output.width : output.height);
        }
    } catch (const UsageError&) {
        // The canvas says why the step cannot run.
    }
}

void StepCard::make_controls() {
    body_ = new QWidget(this);
    body_->hide();
    auto* form = new FieldGrid(body_);
    form->setContentsMargins(0, 0, 3, 4);
    form->setVerticalSpacing(3);
    if (std::ranges::any_of(step_.filter->parameters, &Parameter::is_level)) {
        plot_ = new LevelsPlot(*step_.filter);
        form->add_row(plot_);
    }
    for (const Parameter& parameter : step_.filter->parameters) {
        ValueEditor* editor = editors_.emplace_back(make_value_editor(*step_.filter, parameter));
        if (parameter.type == ParameterType::points) {
            form->add_row(editor);
        } else {
            form->add_row(parameter_label(QString::fromStdString(parameter.label)), editor);
        }
        connect(editor, &ValueEditor::edited, this,
                [this, &parameter](const Value& value) { set_value(parameter.id, value); });
        connect(editor, &ValueEditor::drag_began, &document_, &Document::begin_drag);
        connect(editor, &ValueEditor::drag_ended, &document_, &Document::end_drag);
    }
    add_survey(form);
    if (step_.is_group()) {
        members_ = plain_label({}, "muted");
        members_->setWordWrap(true);
        form->add_row(members_);
    }
    variant_ = new VariantEditor(*step_.filter, form);
    connect(variant_, &VariantEditor::edited, this, &StepCard::set_value);
    connect(variant_, &VariantEditor::code_wanted, this,
            [this](const std::string& variant) { emit code_wanted(step_.filter, variant); });
    connect(variant_, &VariantEditor::new_variant_wanted, this, [this] {
        document_.select(index_);
        emit new_variant_wanted();
    });
    body_->setEnabled(!step_.filter->is_missing);
    layout()->addWidget(body_);
    emit controls_made();
}

void StepCard::refresh() {
    title_->setChecked(step_.enabled);
    if (step_.is_group())
        title_->setText(
            without_mnemonics(fontMetrics().elidedText(QString::fromStdString(step_.label()), Qt::ElideRight, 160)));
    if (body_ == nullptr || body_->isHidden()) {
        const QString settings = QString::fromStdString(format_step(step_)).section(':', 1);
        QStringList parts = QString(settings).replace('=', ' ').split(',', Qt::SkipEmptyParts);
        if (!step_.mask.empty()) parts.prepend(tr("masked"));
        summary_->setText(parts.join(", "));
        return;
    }
    summary_->setText({});  // clear() would repaint each time
    Step shown = step_;
    if (step_.filter->id == "develop" && step_.capture.sensor() != nullptr) {
        shown = filters::develop::with_white_stated(step_);
        shown.set("white", step_.value("white"));
    }
    for (size_t index = 0; index < editors_.size(); ++index) editors_[index]->show_value(shown.values[index], input_);
    show_automatic_size();
    follow_input();
    if (plot_ != nullptr) plot_->show_step(step_);
    if (members_ != nullptr)
        members_->setText(describe_step(step_) + '\n' + tr("Its sliders are in the Photo panel, under Local."));
    variant_->show_step(step_, status_, shows_variants_ && !step_.is_group());
    show_blending();
}

void StepCard::show_blending() {
    if (body_ == nullptr || body_->isHidden() || index_ < 0) return;
    if (blending_ == nullptr && blend_button_->isChecked()) {
        blending_ = new BlendEditor(document_, *step_.filter);
        static_cast<FieldGrid*>(body_->layout())->add_row(blending_);
        connect(blending_, &BlendEditor::refused, this, &StepCard::refused);
        emit controls_made();
    }
    if (blending_ == nullptr) return;
    blending_->show_step(index_);
    blending_->setVisible(blend_button_->isChecked());
}

void StepCard::set_value(const std::string& id, const Value& value) {
    try {
        document_.set_value(index_, id, value);
    } catch (const UsageError& error) {
        refresh();
        emit refused(error.what());
    }
}

void StepCard::reset() {
    Step fresh(step_.filter);
    fresh.enabled = step_.enabled;
    fresh.name = step_.name;
    document_.replace_step(index_, fresh, tr("Reset %1").arg(title_->accessibleName()));
}

void StepCard::mousePressEvent(QMouseEvent* event) {
    press_y_ = event->pos().y();
    document_.select(index_);
}

void StepCard::mouseMoveEvent(QMouseEvent* event) {
    moving_ = moving_ || std::abs(event->pos().y() - press_y_) >= QApplication::startDragDistance();
    if (moving_) emit dragged(mapToParent(event->pos()).y());
}

void StepCard::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(moving_, false)) emit dropped(mapToParent(event->pos()).y());
}

/// On a parameter's label, this resets it.
void StepCard::mouseDoubleClickEvent(QMouseEvent* event) {
    for (size_t index = 0; index < editors_.size(); ++index) {
        const int y = editors_[index]->mapFrom(this, event->pos()).y();
        if (!editors_[index]->isVisible() || y < 0 || y >= editors_[index]->height()) continue;
        const Parameter& parameter = step_.filter->parameters[index];
        set_value(parameter.id, parameter.default_value);
        return;
    }
}

}  // namespace warpshop
