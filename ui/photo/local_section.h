#pragma once

#include "ui/photo/section.h"

class QListWidget;
class QListWidgetItem;
class QToolButton;

namespace warpshop {

class BlendEditor;

/// The list of local adjustments, and the sliders and mask of the selected one.
class LocalSection : public Section {
    Q_OBJECT

public:
    /// `tools` goes first.
    LocalSection(const Workspace& workspace, QWidget* tools);

signals:
    /// The selected adjustment's mask is to be edited with the tool of this form.
    void chosen(warpshop::Form form);

private:
    QToolButton* make_extend_button();
    void add_sliders();
    void show_groups();
    void take_item(const QListWidgetItem* item);
    void choose(const QListWidgetItem* item);

    Workspace workspace_;
    QListWidget* list_;
    QWidget* listed_;
    Section* mask_;
    BlendEditor* shapes_;
    QList<QWidget*> of_the_selected_;
    /// A removal is listed too, and has none.
    QList<QWidget*> sliders_;
};

}  // namespace warpshop
