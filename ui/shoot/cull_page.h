#pragma once

#include <QWidget>

#include "ui/workspace/workspace.h"

class QListView;
class QStackedWidget;
class QToolBar;

namespace warpshop {

class Filmstrip;
class Loupe;

/// What the window shows while a shoot is browsed: the filmstrip's shots as a grid, or one or two of them large.
class CullPage : public QWidget {
    Q_OBJECT

public:
    CullPage(const Workspace& workspace, Filmstrip& strip);

    QToolBar& tools() const { return *tools_; }
    Loupe& loupe() const { return *loupe_; }
    /// 0 shows the grid.
    void show_large(int count);
    int large_count() const { return large_count_; }

signals:
    void view_changed();
    void edit_wanted();

private:
    Filmstrip& strip_;
    QToolBar* tools_;
    QStackedWidget* views_;
    QListView* grid_;
    Loupe* loupe_;
    int large_count_ = 0;
};

}  // namespace warpshop
