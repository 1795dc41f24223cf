#include "ui/widgets/field_grid.h"

#include <QLabel>

namespace warpshop {

FieldGrid::FieldGrid(QWidget* parent) : QGridLayout(parent) { setColumnStretch(1, 1); }

void FieldGrid::add_row(QWidget* label, QWidget* field) {
    const int row = rowCount();
    addWidget(label, row, 0);
    addWidget(field, row, 1);
}

void FieldGrid::add_row(const QString& label, QWidget* field) {
    auto* text = new QLabel(label);
    text->setBuddy(field);
    add_row(text, field);
}

void FieldGrid::add_row(QWidget* field) { addWidget(field, rowCount(), 0, 1, 2); }

void FieldGrid::set_row_visible(QWidget* field, bool visible) {
    int row = 0;
    int unused = 0;
    getItemPosition(indexOf(field), &row, &unused, &unused, &unused);
    for (QWidget* widget : {itemAtPosition(row, 0)->widget(), field}) widget->setVisible(visible);
}

}  // namespace warpshop
