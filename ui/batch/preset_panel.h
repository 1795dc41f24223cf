#pragma once

#include <QWidget>

#include "app/batch/export_presets.h"

class QListWidget;

namespace warpshop {

class ExportForm;

/// The export presets to tick, beside the form of the selected one. The first row is the dialog's own values.
class PresetPanel : public QWidget {
    Q_OBJECT

public:
    explicit PresetPanel(const ExportValues& own);

    const ExportValues& own_values() const { return rows_.front().values; }
    /// One for each ticked row. Throws UsageError.
    std::vector<BatchRequest> requests(const BatchRequest& plain) const;
    /// Stores the presets that have been changed. Throws Error.
    void keep_changes();
    void strip_at_least(Strip strip);

signals:
    void failed(const QString& message);

private:
    void list_presets();
    void add_preset(const QString& name);
    void remove_preset();

    std::vector<ExportPreset> rows_;
    QListWidget* list_;
    ExportForm* form_;
};

}  // namespace warpshop
