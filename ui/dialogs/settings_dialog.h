#pragma once

#include <QDialog>

#include "app/document/settings.h"

class QCheckBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace warpshop {

class SettingsDialog : public QDialog {
    Q_OBJECT

public:
    SettingsDialog(const EditorSettings& settings, QWidget* parent);

    EditorSettings settings() const;
    /// Stays open, with the cause, while the monitor profile cannot be used.
    void accept() override;

private:
    EditorSettings original_;
    QLineEdit* profile_;
    QLineEdit* model_folder_;
    QLabel* problem_;
    QCheckBox* sidecars_;
    QCheckBox* use_gpu_;
    QSpinBox* memory_;
    QSpinBox* megapixels_;
};

}  // namespace warpshop
