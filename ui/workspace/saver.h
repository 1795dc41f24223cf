#pragma once

#include <QObject>

#include "app/document/document.h"
#include "app/files/save.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

class Gate;
class SidecarKeeper;

/// Writes the document's result and its recipe, and asks before work or a file would be lost.
class Saver : public QObject {
    Q_OBJECT

public:
    /// Called only if all went well.
    using Then = std::function<void()>;

    Saver(const Workspace& workspace, SidecarKeeper& keeper, Gate& gate);

    Gate& gate() const { return gate_; }

    /// To the file last saved, or as `save_as` the first time.
    void save(const Then& then = {});
    void save_as(const Then& then = {});
    void save_recipe_as();
    /// Goes on at once if nothing is unsaved; otherwise offers to save or discard first.
    void confirm_discard(const Then& then, const Then& if_cancelled = {});
    /// The file last saved, or NAME-edited beside the source.
    QString proposed_path() const;

private:
    struct Saved {
        Document::WrittenFile file;
        Document::Source source;
        Stack stack;
        /// The file as it reads back, if it replaced the source.
        std::shared_ptr<const Picture> new_source = {};
    };

    void save_again(const Then& then);
    void ask_path(const Then& then);
    void ask_to_discard(const Then& then, const Then& if_cancelled);
    std::optional<ImageInfo> result_or_complain() const;
    QString beside_source(const QString& ending) const;
    void ask_options(const QString& path, const Then& then);
    /// `file` is what the user has agreed to replace.
    void write(const Document::WrittenFile& file, const SaveOptions& options, const Then& then);
    void record(const Saved& saved);
    void write_recipe(const QString& path);

    Workspace workspace_;
    SidecarKeeper& keeper_;
    Gate& gate_;
    /// How the last picture was saved, and what the user agreed to lose in it.
    SaveOptions last_options_;
    QStringList accepted_losses_;
};

}  // namespace warpshop
