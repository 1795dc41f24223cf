#pragma once

#include <QScrollArea>
#include <map>

#include "ui/workspace/workspace.h"

class QLabel;
class QToolBar;
class QToolButton;

namespace warpshop {

class LocalSection;
class Section;

/// The Photo layout's controls, in the order that people work. It is a view of the document's steps.
class PhotoPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit PhotoPanel(const Workspace& workspace);

    /// Its buttons for tools stand for the actions of this bar.
    void take_tools(const QToolBar& bar);

protected:
    void showEvent(QShowEvent* event) override;

private:
    Section* make_light();
    Section* make_color();
    Section* make_detail();
    Section* make_optics();
    Section* make_geometry();
    Section* make_local();
    Section* make_effects();
    /// By the names of their icons.
    QWidget* make_tool_row(std::initializer_list<const char*> tools,
                           Qt::ToolButtonStyle style = Qt::ToolButtonTextBesideIcon);
    bool is_raw() const;
    void set_auto_tone() const;
    void refresh();
    void reveal_local();

    Workspace workspace_;
    std::map<QString, QToolButton*> tool_buttons_;
    QLabel* other_steps_;
    LocalSection* local_ = nullptr;
    std::vector<Section*> sections_;
    /// The identity of the group that was selected last, or 0.
    uint64_t revealed_ = 0;
};

}  // namespace warpshop
