#include "ui/stack/number_editor.h"

#include <QHBoxLayout>
#include <QKeyEvent>
#include <QPainter>
#include <QSlider>

#include "app/render/survey.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

constexpr int slider_positions = 10'000;

QString suffix_for(const std::string& unit) {
    if (unit.starts_with("deg") || unit == "°") return "°";
    return unit == "px" || unit == "K" ? QString::fromStdString(' ' + unit) : QString();
}

/// Marks the middle of a range that goes both ways.
class MarkedSlider : public QSlider {
public:
    explicit MarkedSlider(bool is_marked) : QSlider(Qt::Horizontal), is_marked_(is_marked) {}

protected:
    void paintEvent(QPaintEvent* event) override {
        if (is_marked_) QPainter(this).fillRect(rect().center().x(), rect().center().y() - 6, 1, 14, theme::muted);
        QSlider::paintEvent(event);
    }

private:
    bool is_marked_;
};

}  // namespace

NumberEditor::NumberEditor(const Filter& filter, const Parameter& parameter)
    : parameter_(parameter),
      scale_(parameter),
      slider_(new MarkedSlider(parameter.min == -parameter.max && !parameter.is_level)),
      box_(new NumberBox(parameter.type == ParameterType::integer)) {
    slider_->setRange(0, slider_positions);
    box_->setRange(parameter.min, parameter.max);
    box_->setSuffix(suffix_for(parameter.unit));
    const QString name = control_name(filter, parameter.label);
    const QString help = QString::fromStdString(parameter.help);
    describe(slider_, name, help + '\n' + tr("Shift drags finely. Double-click, or press Delete, to reset."));
    const QString range =
        tr("From %1 to %2.").arg(locale().toString(parameter.min, 'g', 10), locale().toString(parameter.max, 'g', 10));
    describe(box_, name,
             help + '\n' + (parameter.is_level ? tr("It is shown here in the picture's own units.") : range));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    for (QWidget* control : std::initializer_list<QWidget*>{slider_, box_}) {
        row->addWidget(control);
        control->installEventFilter(this);
        ignore_idle_wheel(control);
    }
    connect(slider_, &QSlider::valueChanged, this,
            [this](int position) { emit edited(scale_.value_at(static_cast<double>(position) / slider_positions)); });
    // The first digits of a temperature are no temperature.
    if (parameter.unit == "K") box_->setKeyboardTracking(false);
    connect(box_, &QDoubleSpinBox::valueChanged, this, [this](double value) { emit edited(value / scale_.unit()); });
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
    input_ = input;
    scale_ = ParameterScale(parameter_, input, span_);
    if (is_even_) scale_.make_even();
    box_->set_least_decimals(scale_.decimals());
    box_->setSingleStep(scale_.key_step() * scale_.unit());
    slider_->setValue(qRound(scale_.travel_of(value_) * slider_positions));
    // A number that is being typed stays.
    if (box_->value() != value_ * scale_.unit() || !box_->hasFocus()) box_->setValue(value_ * scale_.unit());
}

void NumberEditor::show_as_photo_slider(const QList<QColor>& track) {
    box_->setFixedWidth(fontMetrics().horizontalAdvance(parameter_.unit == "K" ? "00000 K" : "-00.00") + 16);
    is_even_ = parameter_.min >= 0 && parameter_.unit != "K";
    if (track.isEmpty()) return;
    QString stops;
    for (int index = 0; index < track.size(); ++index)
        stops +=
            QStringLiteral(", stop:%1 %2").arg(index / static_cast<double>(track.size() - 1)).arg(track[index].name());
    slider_->setStyleSheet("QSlider::groove:horizontal { background: qlineargradient(x1:0, x2:1" + stops + "); }");
}

void NumberEditor::show_survey(const Survey& survey) {
    span_ = survey.span;
    show_value(value_, input_);
}

void NumberEditor::show_automatic_length(int pixels) {
    if (value_ == 0 && !box_->hasFocus()) box_->setSpecialValueText(tr("(%1)").arg(pixels));
}

bool NumberEditor::drag_finely(const QMouseEvent& move) {
    const double distance = (move.position().x() - std::exchange(pointer_x_, move.position().x())) / slider_->width();
    const bool is_shifted = move.modifiers().testFlag(Qt::ShiftModifier);
    if (!slider_->isSliderDown() || (!is_shifted && !fine_travel_)) return false;
    fine_travel_ =
        std::clamp(fine_travel_.value_or(scale_.travel_of(value_)) + distance * (is_shifted ? 0.1 : 1), 0.0, 1.0);
    emit edited(scale_.value_at(*fine_travel_));
    return true;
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
            pointer_x_ = static_cast<QMouseEvent*>(event)->position().x();
            fine_travel_.reset();
            emit drag_began();
            emit edited(value_);
            return false;
        case QEvent::MouseMove:
            return drag_finely(*static_cast<QMouseEvent*>(event));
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
