#pragma once

#include <QDialog>
#include <thread>

#include "app/select/model_file.h"

class QLabel;
class QProgressBar;
class QPushButton;

namespace warpshop {

/// Asks whether to download the model, and does so. It is accepted once the model is there.
class ModelDialog : public QDialog {
    Q_OBJECT

public:
    ModelDialog(ModelFile model, QWidget* parent);

    /// Also stops a download.
    void reject() override;

private:
    void download();
    void use_folder(const QString& folder);
    /// With the cause, if it failed.
    void end_download(const QString& problem);

    ModelFile model_;
    QProgressBar* progress_;
    QLabel* problem_;
    QPushButton* download_;
    QPushButton* browse_;
    std::jthread thread_;
};

}  // namespace warpshop
