#pragma once

#include <QGridLayout>

namespace warpshop {

/// Rows of labels and fields, some of which may be hidden. Qt 6.4's QFormLayout writes past its memory if a row is
/// hidden while another wraps its text.
class FieldGrid : public QGridLayout {
public:
    explicit FieldGrid(QWidget* parent);

    void add_row(QWidget* label, QWidget* field);
    /// `&` marks the key that leads to the field.
    void add_row(const QString& label, QWidget* field);
    /// Across both columns.
    void add_row(QWidget* field);
    void set_row_visible(QWidget* field, bool visible);
};

}  // namespace warpshop
