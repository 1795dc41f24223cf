#pragma once

#include <QListView>

#include "ui/workspace/workspace.h"

namespace warpshop {

class Opener;
class StripModel;

/// The pictures that were opened together, or else those in the open picture's folder. Its current one is open.
class Filmstrip : public QListView {
    Q_OBJECT

public:
    Filmstrip(const Workspace& workspace, Opener& opener);

    /// Opens the picture so many places on.
    void go(int places);
    /// In their order; at least the open picture, if that came from a file.
    QStringList selected_paths() const;
    void refresh(const QString& path);
    /// Follows what other programs have done to its files.
    void look_again();

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyboardSearch(const QString& /*text*/) override {}

private:
    void follow_document();
    void list_folder();
    void read_neighbours();
    void open_wanted();

    Workspace workspace_;
    Opener& opener_;
    StripModel* model_;
    /// It waits until the picture before it has opened, so that a held key skips pictures.
    QString wanted_;
    bool is_following_ = false;
};

}  // namespace warpshop
