#include "ui/stack/value_editor.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QShortcut>

#include "app/marks/lettering.h"
#include "ui/dialogs/file_dialogs.h"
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

protected:
    QComboBox* box() const { return box_; }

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

class ColorEditor : public ValueEditor {
public:
    ColorEditor(const Filter& filter, const Parameter& parameter) : button_(new QPushButton) {
        fill_with(this, button_, filter, parameter);
        connect(button_, &QPushButton::clicked, this, [this] {
            auto* dialog = new QColorDialog(QColor(button_->text()), this);
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            connect(dialog, &QColorDialog::colorSelected, this,
                    [this](const QColor& color) { emit edited(color.name().toStdString()); });
            dialog->open();
        });
    }

    void show_value(const Value& value, const std::optional<ImageInfo>& /*input*/) override {
        button_->setText(QString::fromStdString(format_value(value)));
        QPixmap swatch(button_->iconSize());
        swatch.fill(QColor(button_->text()));
        button_->setIcon(swatch);
    }

private:
    QPushButton* button_;
};

/// The spots are placed on the canvas.
class SpotsEditor : public ValueEditor {
public:
    SpotsEditor(const Filter& filter, const Parameter& parameter) : count_(plain_label({}, "muted")) {
        count_->setWordWrap(true);
        fill_with(this, count_, filter, parameter);
    }

    void show_value(const Value& value, const std::optional<ImageInfo>& /*input*/) override {
        count_->setText(QObject::tr("%1 so far. Press J, and click one.").arg(std::get<Spots>(value).size()));
    }

private:
    QLabel* count_;
};

/// A run of typing is one entry in the history.
class TextEditor : public ValueEditor {
public:
    TextEditor(const Filter& filter, const Parameter& parameter) : line_(new QLineEdit) {
        fill_with(this, line_, filter, parameter);
        line_->setToolTip(line_->toolTip() + QObject::tr(" Shift+Enter begins a new line."));
        new QShortcut(
            Qt::SHIFT | Qt::Key_Return, line_, line_, [this] { line_->insert("\n"); }, Qt::WidgetShortcut);
        connect(line_, &QLineEdit::textEdited, this, [this](const QString& text) {
            if (!std::exchange(is_typing_, true)) emit drag_began();
            emit edited(text.toStdString());
        });
        connect(line_, &QLineEdit::editingFinished, this, [this] {
            if (std::exchange(is_typing_, false)) emit drag_ended();
        });
    }

    void show_value(const Value& value, const std::optional<ImageInfo>& /*input*/) override {
        if (const QString text = QString::fromStdString(format_value(value)); text != line_->text())
            line_->setText(text);
    }

private:
    QLineEdit* line_;
    bool is_typing_ = false;
};

/// The fonts are listed only once it is seen, as that takes a moment.
class FontEditor : public ChoiceEditor {
public:
    FontEditor(const Filter& filter, const Parameter& parameter) : ChoiceEditor(filter, parameter) {
        box()->setEditable(true);
        box()->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box()->setMinimumContentsLength(10);
    }

protected:
    void showEvent(QShowEvent* /*event*/) override {
        const QString shown = box()->currentText();
        if (box()->count() == 0) box()->addItems(font_families());
        box()->setCurrentIndex(box()->findText(shown));
        box()->setCurrentText(shown);
    }
};

class AssetEditor : public ValueEditor {
public:
    AssetEditor(const Filter& filter, const Parameter& parameter) : button_(new QPushButton) {
        button_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        fill_with(this, button_, filter, parameter);
        const QString kind = QString::fromStdString(parameter.asset->name);
        const QString extension = QString::fromStdString(parameter.asset->extension);
        const QString patterns =
            extension.isEmpty() ? picture_patterns() : QString("*.%1 *.%2").arg(extension, extension.toUpper());
        const QStringList filters{QString("%1 (%2)").arg(kind, patterns), QObject::tr("All files (*)")};
        connect(button_, &QPushButton::clicked, this, [this, kind, filters] {
            ask_file_to_open(this, kind, filters, [this](const QString& path) { emit edited(path.toStdString()); });
        });
    }

    void show_value(const Value& value, const std::optional<ImageInfo>& /*input*/) override {
        const auto& asset = std::get<Asset>(value);
        const QString name = QFileInfo(QString::fromStdString(asset.path)).fileName().replace('&', "&&");
        button_->setText(name.isEmpty()          ? QObject::tr("Choose…")
                         : asset.problem.empty() ? name
                                                 : QObject::tr("Find %1…").arg(name));
    }

private:
    QPushButton* button_;
};

}  // namespace

ValueEditor* make_value_editor(const Filter& filter, const Parameter& parameter) {
    if (parameter.type == ParameterType::points) return new CurveEditor(filter, parameter);
    if (parameter.type == ParameterType::color) return new ColorEditor(filter, parameter);
    if (parameter.type == ParameterType::spots) return new SpotsEditor(filter, parameter);
    if (parameter.type == ParameterType::asset) return new AssetEditor(filter, parameter);
    if (parameter.type == ParameterType::text && parameter.id == "font") return new FontEditor(filter, parameter);
    if (parameter.type == ParameterType::text) return new TextEditor(filter, parameter);
    if (parameter.is_number()) return new NumberEditor(filter, parameter);
    if (parameter.choices == std::vector<std::string>{"on", "off"}) return new SwitchEditor(filter, parameter);
    return new ChoiceEditor(filter, parameter);
}

QLabel* parameter_label(const QString& text) {
    QLabel* label = plain_label(text, "muted");
    label->setMinimumWidth(label->fontMetrics().horizontalAdvance(QObject::tr("Temperature")) + 2);
    return label;
}

QString describe_step(const Step& step) {
    QStringList parts;
    for (const Parameter& parameter : step.filter->parameters) {
        const Value& value = step.value(parameter.id);
        if (value == parameter.default_value) continue;
        const QString label = QString::fromStdString(parameter.label).toLower();
        const bool is_list = parameter.type == ParameterType::points || parameter.type == ParameterType::spots;
        parts << (is_list
                      ? QObject::tr("its own %1").arg(label)
                      : (label + QString::fromStdString(' ' + format_value(value) + ' ' + parameter.unit)).trimmed());
    }
    for (const Step& member : step.members) {
        if (member.enabled) parts << describe_step(member);
    }
    if (step.is_blended()) parts << (step.mask.empty() ? QObject::tr("blended") : QObject::tr("masked"));
    return QString::fromStdString(step.label()) + (parts.isEmpty() ? QString() : ": " + parts.join(", "));
}

QString control_name(const Filter& filter, const std::string& label) {
    return QString::fromStdString(filter.label + ": " + label);
}

}  // namespace warpshop
