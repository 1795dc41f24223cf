#pragma once

#include <QImage>
#include <QObject>
#include <stop_token>

#include "app/autosave/work_folder.h"
#include "app/document/document.h"
#include "ui/window/workspace.h"

class QMimeData;

namespace warpshop {

class Saver;
struct Recipe;

/// Brings pictures and recipes into the document. Whatever fails leaves the document as it was.
class Opener : public QObject {
    Q_OBJECT

public:
    Opener(const Workspace& workspace, Saver& saver);

    /// A picture or a recipe.
    void open(const QString& path);
    void choose_file();
    void choose_recipe();
    /// Puts a recipe's steps on the open picture, whatever picture it was made for.
    void choose_recipe_to_apply();
    void open_sample();

    /// From the clipboard or a drop: a file, or else pixels.
    static bool can_open(const QMimeData* data);
    void open(const QMimeData* data);

    /// Replaces the document without asking.
    void recover(const RecoveredWork& work);

signals:
    /// From the loading thread: what to show until the file has been decoded.
    void preview_found(const QImage& preview);
    /// The document now holds the work that this folder kept.
    void recovered(const std::shared_ptr<warpshop::WorkFolder>& claim);

private:
    struct Opened {
        Document::Source source;
        Stack stack = {starting_steps()};
        QStringList warnings = {};
        /// No file holds this work.
        bool unsaved = false;
        /// For Open Recent.
        QString file = {};
        std::shared_ptr<WorkFolder> claim = {};
    };

    void adopt(Opened opened);
    void open_picture(const QString& file, const Recipe& recipe);
    void open_recipe(const QString& file, const Recipe& recipe);
    void apply_stack(const QString& file, Stack stack);
    /// Asks about unsaved work, and then runs `make` off the UI thread.
    void load(const QString& name, const std::function<Opened(const std::stop_token&)>& make);

    Workspace workspace_;
    Saver& saver_;
};

}  // namespace warpshop
