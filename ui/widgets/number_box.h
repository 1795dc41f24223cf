#pragma once

#include <QDoubleSpinBox>

namespace warpshop {

/// Keeps the digits that are typed, and takes a point and a comma alike for the decimal mark. Qt would read `1.5` as
/// 15 where the point groups digits.
class NumberBox : public QDoubleSpinBox {
public:
    explicit NumberBox(bool is_whole = false);

    /// It shows more where the value has more.
    void set_least_decimals(int decimals) { least_decimals_ = decimals; }

    QString textFromValue(double value) const override;
    QValidator::State validate(QString& text, int& position) const override;
    void fixup(QString& /*text*/) const override {}

private:
    int least_decimals_ = 0;
};

}  // namespace warpshop
