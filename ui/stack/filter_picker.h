#pragma once

#include <QFrame>

#include "app/recipe/presets.h"
#include "gpu/filters/registry.h"

class QLabel;
class QLineEdit;
class QListWidget;

namespace warpshop {

/// A line for each step, in plain words.
QString describe_preset(const Preset& preset);

/// A popup that lists the catalogue's filters and the presets, narrowed by what is typed. It deletes itself.
class FilterPicker : public QFrame {
    Q_OBJECT

public:
    explicit FilterPicker(QWidget* parent);

    /// Kept on the screen.
    void show_at(QPoint global_corner);

signals:
    void picked(const warpshop::FilterPointer& filter);
    void preset_picked(const warpshop::Preset& preset);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Entry {
        QString group;
        QString label;
        QString help;
        /// Lines to search, from the most telling to the least.
        std::array<QString, 3> words;
        std::variant<FilterPointer, Preset> choice;
    };

    void list_matches(const QString& words);
    void add_row(size_t entry);
    /// Null on a heading.
    const Entry* entry_at(int row) const;
    void pick();

    QLineEdit* search_;
    QListWidget* list_;
    QLabel* help_;
    std::vector<Entry> entries_;
};

}  // namespace warpshop
