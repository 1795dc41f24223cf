#pragma once

#include <QStyledItemDelegate>

namespace warpshop {

/// A thumbnail, with the shot's name and rating.
class ShotPainter : public QStyledItemDelegate {
public:
    ShotPainter(QSize cell, QObject* parent) : QStyledItemDelegate(parent), cell_(cell) {}

    void set_cell(QSize cell) { cell_ = cell; }
    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return cell_;
    }
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    QSize cell_;
};

/// Its stars, flag and label, in the top left corner of `place`.
void paint_rating(QPainter& painter, const QRect& place, const QModelIndex& shot);
/// Its name and all that its camera says, on one line.
QString describe_shot(const QModelIndex& shot);

}  // namespace warpshop
