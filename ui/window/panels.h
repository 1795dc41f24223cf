#pragma once

#include <QObject>

#include <array>
#include "app/document/document.h"
#include "ui/workspace/workspace.h"

class QAction;
class QDockWidget;
class QMainWindow;
class QMenu;
class QTabWidget;
class QToolBar;

namespace warpshop {

class EditPages;
class StackPanel;
class Workshop;

/// The docks around the canvas, and the remembered layout. They are put away while no picture is open.
class Panels : public QObject {
    Q_OBJECT

public:
    /// Each of `lab_pages` becomes a tab of the bottom dock, under its window title.
    Panels(QMainWindow& window, const Workspace& workspace, QToolBar* stack_tools, const QList<QWidget*>& lab_pages,
           Workshop& workshop, QWidget* filmstrip);

    void take_tools(const QToolBar& canvas_tools);
    void add_actions(QMenu* menu);
    void show_lab_page(QWidget* page);
    void show_filmstrip();
    /// Checked while the lab's panel is shown.
    const QAction& lab_switch() const;
    /// Each layout has its own arrangement of the panels.
    void set_layout(Layout layout);
    void remember_layout() const;

private:
    QDockWidget* add_dock(const char* id, const QString& title, QWidget* content);
    QWidget* make_stack(QToolBar* tools, Workshop& workshop);
    QWidget* make_histogram();
    QWidget* make_history() const;
    void arrange_by_default();
    void follow_document();
    void arrange_as_remembered();
    void show_code();
    QList<QDockWidget*> docks() const { return {histogram_, stack_, history_, lab_, code_, filmstrip_}; }

    QMainWindow& window_;
    Workspace workspace_;
    QTabWidget* lab_tabs_;
    StackPanel* steps_;
    EditPages* pages_ = nullptr;
    QDockWidget* histogram_;
    QDockWidget* stack_;
    QDockWidget* history_;
    QDockWidget* lab_;
    QDockWidget* code_;
    QDockWidget* filmstrip_;
    Layout layout_;
    /// Several pictures were chosen while the panels were put away.
    bool owes_filmstrip_ = false;
    bool put_away_ = true;
    /// Of each layout, as it was last seen.
    std::array<QByteArray, 2> arrangements_;
};

}  // namespace warpshop
