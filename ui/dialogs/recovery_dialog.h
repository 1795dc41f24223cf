#pragma once

#include <QDialog>
#include <QFutureWatcher>
#include <optional>

#include "app/autosave/work_folder.h"

class QLabel;
class QListWidget;
class QPushButton;

namespace warpshop {

/// Offers the unsaved work of windows that did not close in order. What is not chosen or discarded is kept.
class RecoveryDialog : public QDialog {
    Q_OBJECT

public:
    RecoveryDialog(std::vector<std::shared_ptr<WorkFolder>> folders, uint64_t max_pixels, QWidget* parent = nullptr);
    ~RecoveryDialog() override;

    /// Set once the dialog is accepted.
    const std::optional<RecoveredWork>& work() const { return work_; }

private:
    struct Outcome {
        std::optional<RecoveredWork> work;
        QString error;
    };

    void recover();
    void finish_loading();
    void discard();
    void set_busy(bool busy);

    std::vector<std::shared_ptr<WorkFolder>> folders_;
    uint64_t max_pixels_;
    std::optional<RecoveredWork> work_;
    std::stop_source stop_;
    QFutureWatcher<Outcome> loading_;
    QListWidget* list_;
    QLabel* problem_;
    QPushButton* recover_;
    QPushButton* discard_;
};

}  // namespace warpshop
