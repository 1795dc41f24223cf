#include "ui/stack/blend_editor.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "app/document/document.h"
#include "app/document/shape_parameters.h"
#include "gpu/core/error.h"
#include "ui/stack/value_editor.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/field_grid.h"

namespace warpshop {

BlendEditor::BlendEditor(Document& document, const Filter& filter, Rows rows)
    : document_(document),
      filter_(filter),
      settings_(rows == Rows::all ? settings_of(filter) : std::vector{all_settings().front()}),
      form_(new FieldGrid(this)) {
    form_->setContentsMargins({});
    form_->setVerticalSpacing(3);
    for (const Parameter& setting : settings_) {
        connect(
            setting_editors_.emplace_back(add_row(setting)), &ValueEditor::edited, this,
            [this, &setting](const Value& value) { attempt([&] { document_.set_value(index_, setting.id, value); }); });
    }
    if (takes_mask(filter)) add_shape_rows();
}

ValueEditor* BlendEditor::add_row(const Parameter& parameter) {
    ValueEditor* editor = make_value_editor(filter_, parameter);
    form_->add_row(parameter_label(QString::fromStdString(parameter.label)), editor);
    connect(editor, &ValueEditor::drag_began, &document_, &Document::begin_drag);
    connect(editor, &ValueEditor::drag_ended, &document_, &Document::end_drag);
    return editor;
}

void BlendEditor::add_shape_rows() {
    shapes_ = described(new QComboBox, control_name(filter_, tr("Mask").toStdString()),
                        tr("The shapes of the mask. The tools beside the picture add them."));
    shapes_->setPlaceholderText(tr("everywhere"));
    shapes_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    ignore_idle_wheel(shapes_);
    auto* remove = icon_button("remove", control_name(filter_, tr("Remove shape").toStdString()),
                               tr("Remove this shape from the mask"));
    shape_row_ = new QWidget;
    auto* row = new QHBoxLayout(shape_row_);
    row->setContentsMargins({});
    row->addWidget(shapes_, 1);
    row->addWidget(remove);
    form_->add_row(parameter_label(tr("Mask")), shape_row_);
    connect(shapes_, &QComboBox::activated, this, [this](int shape) { document_.select_shape(index_, shape); });
    connect(remove, &QToolButton::clicked, this, [this] { document_.remove_shape(index_, shapes_->currentIndex()); });
    for (const Parameter& parameter : shape_parameters()) {
        connect(shape_editors_.emplace_back(add_row(parameter)), &ValueEditor::edited, this,
                [this, &parameter](const Value& value) { set_shape_value(parameter.id, value); });
    }
}

void BlendEditor::show_step(int index) {
    index_ = index;
    const Step& step = document_.steps()[index];
    for (size_t row = 0; row < settings_.size(); ++row)
        setting_editors_[row]->show_value(step.setting(settings_[row].id), {});
    if (shapes_ != nullptr) show_shapes(step.mask);
}

void BlendEditor::show_shapes(const Mask& mask) {
    const int wanted =
        document_.selected() == index_ ? document_.selected_shape() : std::max(shapes_->currentIndex(), 0);
    const int count = static_cast<int>(mask.size());
    while (shapes_->count() > count) shapes_->removeItem(count);
    for (int index = 0; index < count; ++index) {
        const QString name = tr("%1 of %2: %3")
                                 .arg(index + 1)
                                 .arg(count)
                                 .arg(QString::fromUtf8(form_names.at(static_cast<size_t>(mask[index].form))));
        if (index == shapes_->count()) shapes_->addItem(name);
        if (shapes_->itemText(index) != name) shapes_->setItemText(index, name);
    }
    const int shown = std::min(wanted, count - 1);
    shapes_->setCurrentIndex(shown);
    shape_row_->setEnabled(shown >= 0);
    for (size_t row = 0; row < shape_editors_.size(); ++row) {
        const std::optional<Value> value =
            shown < 0 ? std::nullopt : shape_value(mask[shown], shape_parameters()[row].id);

        form_->set_row_visible(shape_editors_[row], value.has_value());
        if (value) shape_editors_[row]->show_value(*value, {});
    }
}

void BlendEditor::set_shape_value(const std::string& id, const Value& value) {
    const int shape = shapes_->currentIndex();
    if (shape < 0) return;
    Mask mask = document_.steps()[index_].mask;
    warpshop::set_shape_value(mask[shape], id, value);
    document_.select_shape(index_, shape);
    attempt([&] { document_.set_mask(index_, mask, tr("change a shape")); });
}

void BlendEditor::attempt(const std::function<void()>& edit) {
    try {
        edit();
    } catch (const UsageError& error) {
        show_step(index_);
        emit refused(error.what());
    }
}

}  // namespace warpshop
