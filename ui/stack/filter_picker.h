#pragma once

#include <QFrame>

#include "gpu/filters/registry.h"

class QLabel;
class QLineEdit;
class QListWidget;

namespace warpshop {

/// A popup that lists the catalogue's filters, narrowed by what is typed. It deletes itself.
class FilterPicker : public QFrame {
    Q_OBJECT

public:
    explicit FilterPicker(QWidget* parent);

    /// Kept on the screen.
    void show_at(QPoint global_corner);

signals:
    void picked(const warpshop::FilterPointer& filter);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void list_matches(const QString& words);
    void pick();

    QLineEdit* search_;
    QListWidget* list_;
    QLabel* help_;
    Catalogue matches_;
};

}  // namespace warpshop
