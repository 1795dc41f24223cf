#pragma once

#include <QWidget>

#include "app/batch/export_settings.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace warpshop {

/// The label leads to the first control, which takes the spare width.
void add_form_row(QFormLayout& form, const QString& text, std::initializer_list<QWidget*> controls);

/// A control for each of the export settings.
class ExportForm : public QWidget {
    Q_OBJECT

public:
    ExportForm();

    /// Without those that the format has no use for.
    ExportValues values() const;
    void set_values(const ExportValues& values);

signals:
    void changed();

private:
    struct Field {
        std::string key;
        QWidget* control;
        std::function<QString()> get;
        std::function<void(const QString&)> set;
    };

    /// Each item is a value and its words. A value that is not among them is added, as a file's name.
    QComboBox* make_choice(const char* key, const QString& name, const QString& tip,
                           const QList<std::pair<QString, QString>>& items);
    /// Ends the choice with an item that asks for a file.
    void offer_file(QComboBox* box, const QString& words, const QString& filter);
    /// With words for 0, that stands for no value.
    QSpinBox* make_number(const char* key, const QString& name, const QString& tip, int most, const QString& suffix,
                          const QString& none = {});
    QCheckBox* make_switch(const char* key, const QString& text, const QString& name, const QString& tip);
    QLineEdit* make_text(const char* key, const QString& name, const QString& tip, const QString& placeholder);
    const Field& field(std::string_view key) const;
    void enable_what_applies();

    std::vector<Field> fields_;
};

}  // namespace warpshop
