#pragma once

#include <QDialog>
#include <thread>

#include "app/batch/batch.h"

class QLabel;
class QProgressBar;
class QPushButton;

namespace warpshop {

class BatchFileList;
class BatchForm;

/// Runs the same steps on many files, on a thread of its own.
class BatchDialog : public QDialog {
    Q_OBJECT

public:
    /// `start` holds the inputs, the open picture's steps and the settings to start from.
    explicit BatchDialog(const BatchRequest& start, QWidget* parent = nullptr);

    /// Files, or folders of them.
    void add_inputs(const QStringList& paths);
    bool is_running() const { return worker_.joinable(); }
    /// Cancels a running batch; otherwise closes.
    void reject() override;

signals:
    void started(const warpshop::BatchRequest& request);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void choose_files();
    void choose_folder();
    void start();
    void run(const std::vector<BatchRequest>& requests, const std::stop_token& stop);
    void finish(const BatchSummary& summary, const QString& error);
    void show_status(const QString& text, bool problem = false);
    void update_controls();

    BatchFileList* files_;
    QPushButton* add_files_;
    QPushButton* add_folder_;
    QPushButton* remove_;
    QLabel* detail_;
    BatchForm* form_;
    QProgressBar* progress_;
    QLabel* status_;
    QPushButton* start_;
    QPushButton* close_;
    /// Last, so that it has stopped before anything else goes.
    std::jthread worker_;
};

}  // namespace warpshop
