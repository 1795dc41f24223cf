#pragma once

#include <QFrame>

class QLabel;
class QLineEdit;
class QListWidget;

namespace warpshop {

struct Filter;

/// A popup that lists the registry's filters, narrowed by what is typed. It deletes itself.
class FilterPicker : public QFrame {
    Q_OBJECT

public:
    explicit FilterPicker(QWidget* parent);

    /// Kept on the screen.
    void show_at(QPoint global_corner);

signals:
    void picked(const warpshop::Filter& filter);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void list_matches(const QString& words);
    void pick();

    QLineEdit* search_;
    QListWidget* list_;
    QLabel* help_;
    std::vector<const Filter*> matches_;
};

}  // namespace warpshop
