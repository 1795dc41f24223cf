#pragma once

#include <QThreadPool>
#include <QTimer>

#include "app/autosave/work_folder.h"

namespace warpshop {

/// Keeps a document's unsaved work on disk, so that it outlives a crash. Writes on a thread of its own.
class Autosave : public QObject {
    Q_OBJECT

public:
    explicit Autosave(Document* document, QObject* parent = nullptr, QString root = recovery_root());
    /// An orderly end has asked about unsaved work, so this discards it.
    ~Autosave() override;

    /// Removes what is on disk. The next edit is kept again.
    void discard();
    /// Once the document holds recovered work: its old folder goes as soon as it is safe in a new one.
    void take_over(std::shared_ptr<WorkFolder> claim);

signals:
    /// Once, until a write has succeeded again.
    void failed(const QString& message);

private:
    void schedule();
    void write(std::shared_ptr<WorkFolder> superseded = nullptr);

    Document* document_;
    QString root_;
    /// Null while there is no unsaved work.
    std::shared_ptr<WorkFolder> folder_;
    std::stop_source stop_;
    QTimer timer_;
    /// Used on the writer's thread alone.
    bool failing_ = false;
    QThreadPool writer_;
};

}  // namespace warpshop
