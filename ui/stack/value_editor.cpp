#include "ui/stack/value_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>

#include "ui/stack/curve_editor.h"
#include "ui/stack/number_editor.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

void fill_with(ValueEditor* editor, QWidget* control, const Filter& filter, const Parameter& parameter) {
    describe(control, control_name(filter, parameter.label), QString::fromStdString(parameter.help));
    auto* row = new QHBoxLayout(editor);
    row->setContentsMargins({});
    row->addWidget(control);
}

class ChoiceEditor : public ValueEditor {
public:
    ChoiceEditor(const Filter& filter, const Parameter& parameter) : box_(new QComboBox) {
        for (const std::string& choice : parameter.choices) box_->addItem(QString::fromStdString(choice));
        ignore_idle_wheel(box_);
        fill_with(this, box_, filter, parameter);
        connect(box_, &QComboBox::textActivated, this,
                [this](const QString& text) { emit edited(text.toStdString()); });
    }

    void show_value(const Value& value, const std::optional<ImageInfo>& /*input*/) override {
        box_->setCurrentText(QString::fromStdString(format_value(value)));
    }

private:
    QComboBox* box_;
};

class SwitchEditor : public ValueEditor {
public:
    SwitchEditor(const Filter& filter, const Parameter& parameter) : box_(new QCheckBox) {
        fill_with(this, box_, filter, parameter);
        connect(box_, &QCheckBox::clicked, this, [this](bool on) { emit edited(std::string(on ? "on" : "off")); });
    }

    void show_value(const Value& value, const std::optional<ImageInfo>& /*input*/) override {
        box_->setChecked(format_value(value) == "on");
    }

private:
    QCheckBox* box_;
};

}  // namespace

ValueEditor* make_value_editor(const Filter& filter, const Parameter& parameter) {
    if (parameter.type == ParameterType::points) return new CurveEditor(filter, parameter);
    if (parameter.type != ParameterType::choice) return new NumberEditor(filter, parameter);
    if (parameter.choices == std::vector<std::string>{"on", "off"}) return new SwitchEditor(filter, parameter);
    return new ChoiceEditor(filter, parameter);
}

QLabel* parameter_label(const QString& text) {
    QLabel* label = plain_label(text, "muted");
    label->setMinimumWidth(label->fontMetrics().horizontalAdvance(QObject::tr("Temperature")) + 2);
    return label;
}

QString control_name(const Filter& filter, const std::string& label) {
    return QString::fromStdString(filter.label + ": " + label);
}

}  // namespace warpshop
