#pragma once

#include <QMainWindow>

#include "app/document/job_queue.h"
#include "app/document/kernel_library.h"
#include "app/document/settings.h"
#include "ui/workspace/workspace.h"

class QStackedWidget;

namespace warpshop {

class Autosave;
class CullPage;
class Filmstrip;
class Gate;
class KernelLab;
class Opener;
class Panels;
class Saver;
class SidecarKeeper;
class Workshop;

/// Puts the parts of the editor together.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// The document, with no picture yet, and the worker outlive the window.
    MainWindow(Document& document, RenderWorker& worker, const EditorSettings& settings);
    ~MainWindow() override;

    /// Call once the window shows. Offers back the work of a crashed run, or else opens the files, if there are any.
    void start(const QStringList& paths);
    /// A picture, a recipe or a folder; returns at once.
    void open(const QString& path);
    const Workspace& workspace() const { return workspace_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void changeEvent(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void make_pages();
    void make_menus(QToolBar* stack_tools);
    void add_layout_switch(QMenu* menu, QToolBar* tools);
    void show_page();
    void show_source();
    void show_title();
    void show_colors();
    void edit_settings();

    EditorSettings settings_;
    JobQueue jobs_;
    KernelLibrary library_;
    QStackedWidget* pages_;
    Workspace workspace_;
    SidecarKeeper* keeper_;
    Gate* gate_;
    Saver* saver_;
    Opener* opener_;
    KernelLab* lab_;
    Workshop* workshop_;
    Autosave* autosave_;
    Filmstrip* filmstrip_;
    CullPage* cull_page_;
    Panels* panels_ = nullptr;
    bool closing_after_save_ = false;
    bool may_close_ = false;
};

}  // namespace warpshop
