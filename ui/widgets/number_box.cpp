#include "ui/widgets/number_box.h"

namespace warpshop {

NumberBox::NumberBox(bool is_whole) {
    setDecimals(is_whole ? 0 : 9);
    setKeyboardTracking(false);
    setButtonSymbols(QAbstractSpinBox::NoButtons);
    setAlignment(Qt::AlignRight);
    setFixedWidth(fontMetrics().horizontalAdvance("00000 px") + 16);
}

QString NumberBox::textFromValue(double value) const {
    int places = least_decimals_;
    while (places < decimals() && QString::number(value, 'f', places).toDouble() != value) ++places;
    return locale().toString(value, 'f', places).remove(locale().groupSeparator());
}

QValidator::State NumberBox::validate(QString& text, int& position) const {
    if (decimals() == 0 && (text.contains('.') || text.contains(','))) return QValidator::Intermediate;
    const QString mark = locale().decimalPoint();
    return QDoubleSpinBox::validate(text.replace('.', mark).replace(',', mark), position);
}

}  // namespace warpshop
