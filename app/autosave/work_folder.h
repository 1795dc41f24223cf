#pragma once

#include <QDateTime>
#include <QLockFile>
#include <memory>

#include "app/document/document.h"
#include "app/files/load.h"

namespace warpshop {

/// `warpshop/recovery` in the user's data folder.
QString recovery_root();

class WorkFolder;

struct RecoveredWork {
    Document::Source source;
    Stack stack;
    /// A sentence, if the source is no longer the picture that the steps were made for.
    QString doubt;
    /// For Autosave::take_over. Until then the work stays on disk, and no other window is offered it.
    std::shared_ptr<WorkFolder> claim;
};

/// One document's unsaved work on disk: its recipe, and its source if that came from no file.
/// It is locked while this object lives, and stays on disk unless it is removed.
class WorkFolder : public std::enable_shared_from_this<WorkFolder> {
public:
    struct Summary {
        QString name;
        QString source;
        QDateTime time;
        int steps = 0;
    };

    /// Locks and returns the work that no running program holds, newest first.
    static std::vector<std::shared_ptr<WorkFolder>> claim_abandoned(const QString& root = recovery_root());

    /// Touches no file yet.
    explicit WorkFolder(const QString& path);

    /// Always for the same source. Throws Error or Cancelled.
    void write(const Document::Source& source, const Stack& stack, const std::stop_token& stop = {});
    void remove();

    Summary summary() const;
    /// Loads the source. Throws Error or Cancelled.
    RecoveredWork recover(const LoadOptions& options = {});
    QString recipe_path() const { return path_ + "/recipe.json"; }

private:
    QString origin_path() const { return path_ + "/origin.json"; }

    QString path_;
    QLockFile lock_;
    /// The file that the recipe names, once it is there.
    QString source_file_;
};

}  // namespace warpshop
