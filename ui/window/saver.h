#pragma once

#include <QObject>

#include "app/document/document.h"
#include "ui/window/workspace.h"

namespace warpshop {

/// Writes the document's result and its recipe, and asks before work or a file would be lost.
class Saver : public QObject {
    Q_OBJECT

public:
    /// Called only if all went well.
    using Then = std::function<void()>;

    explicit Saver(const Workspace& workspace);

    /// To the file last saved, or as `save_as` the first time.
    void save(const Then& then = {});
    void save_as(const Then& then = {});
    void save_recipe_as();
    /// Goes on at once if nothing is unsaved; otherwise offers to save or discard first.
    void confirm_discard(const Then& then);
    /// The file last saved, or NAME-edited beside the source.
    QString proposed_path() const;

private:
    struct Saved {
        QString path;
        Document::Source source;
        std::vector<Step> steps;
        /// The file as it reads back, if it replaced the source.
        std::shared_ptr<const Picture> new_source = {};
    };

    std::optional<ImageInfo> result_or_complain() const;
    QString beside_source(const QString& ending) const;
    void ask_options(const QString& path, const Then& then);
    void write(const QString& path, const Then& then);
    void record(const Saved& saved);
    void write_recipe(const QString& path);

    Workspace workspace_;
    QString target_;
    /// What the user has agreed to lose in `target_`.
    QStringList accepted_losses_;
};

}  // namespace warpshop
