#pragma once

#include <QWidget>

#include "ui/workspace/workspace.h"

class QToolBar;

namespace warpshop {

class PhotoPanel;

/// A property of the actions that mean nothing without the stack in sight.
inline constexpr const char* acts_on_a_step = "acts_on_a_step";

/// The two views of the steps. The Lab layout has only the stack; the Photo layout has its panel, and the stack a click
/// away.
class EditPages : public QWidget {
    Q_OBJECT

public:
    /// `tools` is the bar above the stack.
    EditPages(const Workspace& workspace, QToolBar* tools, QWidget* stack);

    QSize sizeHint() const override;
    /// Once the bars are filled.
    void take_tools(const QToolBar& canvas_tools);

private:
    void show_page();

    Workspace workspace_;
    QWidget* stack_;
    QToolBar* tools_;
    QAction* all_steps_;
    /// Made when it is first shown.
    PhotoPanel* panel_ = nullptr;
    const QToolBar* canvas_tools_ = nullptr;
};

}  // namespace warpshop
