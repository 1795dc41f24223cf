#pragma once

#include <QObject>

#include "ui/window/workspace.h"

class QDockWidget;
class QMainWindow;
class QMenu;
class QTabWidget;
class QToolBar;

namespace warpshop {

class Workshop;

/// The docks around the canvas, and the remembered layout. They are put away while no picture is open.
class Panels : public QObject {
    Q_OBJECT

public:
    /// Each of `lab_pages` becomes a tab of the bottom dock, under its window title.
    Panels(QMainWindow& window, const Workspace& workspace, QToolBar* stack_tools, const QList<QWidget*>& lab_pages,
           Workshop& workshop);

    void add_actions(QMenu* menu);
    void show_lab_page(QWidget* page);
    void remember_layout() const;

private:
    QDockWidget* add_dock(const char* id, const QString& title, QWidget* content);
    QWidget* make_stack(QToolBar* tools, Workshop& workshop);
    QWidget* make_histogram();
    QWidget* make_history() const;
    void arrange_by_default();
    void follow_document();
    void show_code();
    QList<QDockWidget*> docks() const { return {histogram_, stack_, history_, lab_, code_}; }

    QMainWindow& window_;
    Workspace workspace_;
    QTabWidget* lab_tabs_;
    QDockWidget* histogram_;
    QDockWidget* stack_;
    QDockWidget* history_;
    QDockWidget* lab_;
    QDockWidget* code_;
    bool put_away_ = true;
    /// As it was when they were put away.
    QByteArray layout_;
};

}  // namespace warpshop
