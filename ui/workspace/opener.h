#pragma once

#include <QImage>
#include <QObject>
#include <stop_token>

#include "app/autosave/work_folder.h"
#include "app/document/document.h"
#include "app/document/read_ahead.h"
#include "app/recipe/edits.h"
#include "ui/workspace/workspace.h"

class QMimeData;

namespace warpshop {

class Saver;
class SidecarKeeper;

/// Brings pictures and recipes into the document. Whatever fails leaves the document as it was.
class Opener : public QObject {
    Q_OBJECT

public:
    Opener(const Workspace& workspace, Saver& saver, SidecarKeeper& keeper);

    /// A picture with the edits of its sidecar, a recipe, or a folder.
    void open(const QString& path);
    /// Several pictures or folders are for the filmstrip, and the first picture opens.
    void open(const QStringList& paths);
    /// The pictures that are likely to be opened next.
    void read_ahead(const QStringList& paths);
    void choose_folder();
    void choose_file();
    void choose_recipe();
    /// Puts a recipe's steps on the open picture, whatever picture it was made for.
    void choose_recipe_to_apply();
    void open_sample();

    /// From the clipboard or a drop: a file, or else pixels.
    static bool can_open(const QMimeData* data);
    /// One picture may also be placed on the open one, which it asks.
    void open(const QMimeData* data);
    void choose_to_place();
    /// While it is on, a folder or several pictures are only listed.
    void set_browsing(bool is_browsing) { is_browsing_ = is_browsing; }

    /// Replaces the document without asking.
    void recover(const RecoveredWork& work);

signals:
    void several_chosen(const QStringList& paths);
    /// An overlay has been added, and is the selected step.
    void placed();
    /// The user would rather stay with the unsaved work.
    void declined();
    /// From the loading thread: what to show until the file has been decoded.
    void preview_found(const QImage& preview);
    /// The document now holds the work that this folder kept.
    void recovered(const std::shared_ptr<warpshop::WorkFolder>& claim);

private:
    struct Opened {
        Document::Source source;
        /// Nothing starts as the layout does.
        std::optional<Stack> stack = {};
        QStringList warnings = {};
        /// No file holds this work.
        bool unsaved = false;
        /// For Open Recent.
        QString file = {};
        std::shared_ptr<WorkFolder> claim = {};
        /// Its sidecar is where they are to be kept, if it has a path.
        Edits edits = {};
    };

    void adopt(Opened opened);
    /// With no recipe, the picture has its own edits.
    void open_picture(const QString& file, const std::optional<Recipe>& recipe = {});
    void open_recipe(const QString& file, const Recipe& recipe);
    void apply_stack(const QString& file, Stack stack);
    /// Asks about unsaved work, and then runs `make` off the UI thread.
    void load(const QString& name, const std::function<Opened(const std::stop_token&)>& make);

    Workspace workspace_;
    Saver& saver_;
    SidecarKeeper& keeper_;
    bool is_browsing_ = false;
    /// A job may outlive the opener by a moment.
    std::shared_ptr<ReadAhead> ahead_ = std::make_shared<ReadAhead>();
};

}  // namespace warpshop
