#include "ui/stack/number_editor.h"

#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QSlider>

#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

constexpr int slider_positions = 10'000;

/// Takes a point and a comma alike for the decimal mark. Qt would read `1.5` as 15 where the point groups digits.
class NumberBox : public QDoubleSpinBox {
public:
    QValidator::State validate(QString& text, int& position) const override {
        if (decimals() == 0 && (text.contains('.') || text.contains(','))) return QValidator::Intermediate;
        const QString mark = locale().decimalPoint();
        return QDoubleSpinBox::validate(text.replace('.', mark).replace(',', mark), position);
    }
    void fixup(QString& /*text*/) const override {}
};

QString suffix_for(const std::string& unit) {
    if (unit.starts_with("deg") || unit == "°") return "°";
    return unit == "px" ? " px" : "";
}

}  // namespace

NumberEditor::NumberEditor(const Filter& filter, const Parameter& parameter)
    : parameter_(parameter), scale_(parameter), slider_(new QSlider(Qt::Horizontal)), box_(new NumberBox) {
    slider_->setRange(0, slider_positions);
    box_->setDecimals(scale_.decimals());
    box_->setRange(parameter.min, parameter.max);
    box_->setSingleStep(scale_.key_step());
    box_->setSuffix(suffix_for(parameter.unit));
    box_->setKeyboardTracking(false);
    box_->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box_->setAlignment(Qt::AlignRight);
    box_->setFixedWidth(fontMetrics().horizontalAdvance("00000 px") + 16);

    const QString name = control_name(filter, parameter.label);
    const QString help = QString::fromStdString(parameter.help);
    describe(slider_, name, help + '\n' + tr("Double-click, or press Delete, to reset."));
    describe(box_, name,
             help + '\n' +
                 tr("From %1 to %2.")
                     .arg(locale().toString(parameter.min, 'g', 10), locale().toString(parameter.max, 'g', 10)));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    for (QWidget* control : std::initializer_list<QWidget*>{slider_, box_}) {
        row->addWidget(control);
        control->installEventFilter(this);
        ignore_idle_wheel(control);
    }
    connect(slider_, &QSlider::valueChanged, this,
            [this](int position) { emit edited(scale_.value_at(static_cast<double>(position) / slider_positions)); });
    connect(box_, &QDoubleSpinBox::valueChanged, this, [this](double value) { emit edited(scale_.rounded(value)); });
    // The window's single-key shortcuts work again once the typing is over.
    connect(box_, &QDoubleSpinBox::editingFinished, this, [this] {
        if (!box_->hasFocus()) return;
        emit edited(value_);
        slider_->setFocus();
    });
}

void NumberEditor::show_value(const Value& value, const std::optional<ImageInfo>& input) {
    const QSignalBlocker quiet_slider(slider_);
    const QSignalBlocker quiet_box(box_);
    value_ = std::get<double>(value);
    scale_ = ParameterScale(parameter_, input);
    slider_->setValue(qRound(scale_.travel_of(value_) * slider_positions));
    if (box_->value() != value_) box_->setValue(value_);
}

bool NumberEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched == slider_) return handle_slider_event(event);
    if (event->type() != QEvent::ShortcutOverride) return false;
    // Undo belongs to the document, not to the digits in the box.
    const auto* key = static_cast<QKeyEvent*>(event);
    return key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo);
}

bool NumberEditor::handle_slider_event(QEvent* event) {
    switch (event->type()) {
        case QEvent::MouseButtonPress:
            if (static_cast<QMouseEvent*>(event)->button() != Qt::LeftButton) return true;
            emit drag_began();
            emit edited(value_);
            return false;
        case QEvent::MouseButtonRelease:
            emit drag_ended();
            return false;
        case QEvent::MouseButtonDblClick:
            emit edited(parameter_.default_value);
            return true;
        case QEvent::Wheel:
            box_->stepBy(static_cast<QWheelEvent*>(event)->angleDelta().y() / QWheelEvent::DefaultDeltasPerStep);
            return true;
        case QEvent::KeyPress:
            return handle_slider_key(*static_cast<QKeyEvent*>(event));
        case QEvent::KeyRelease:
            if (!static_cast<QKeyEvent*>(event)->isAutoRepeat() && !slider_->isSliderDown()) emit drag_ended();
            return false;
        default:
            return false;
    }
}

bool NumberEditor::handle_slider_key(const QKeyEvent& key) {
    int steps = 0;
    switch (key.key()) {
        case Qt::Key_Delete:
        case Qt::Key_Backspace:
            emit edited(parameter_.default_value);
            return true;
        case Qt::Key_Left:
        case Qt::Key_Down:
            steps = -1;
            break;
        case Qt::Key_Right:
        case Qt::Key_Up:
            steps = 1;
            break;
        case Qt::Key_PageDown:
            steps = -10;
            break;
        case Qt::Key_PageUp:
            steps = 10;
            break;
        default:
            return false;
    }
    if (!key.isAutoRepeat()) emit drag_began();
    emit edited(std::clamp(scale_.rounded(value_ + steps * scale_.key_step()), parameter_.min, parameter_.max));
    return true;
}

}  // namespace warpshop
