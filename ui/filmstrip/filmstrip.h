#pragma once

#include <QListView>

#include "app/files/shots.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

class Opener;
class ShotFilter;
class StripModel;

/// The pictures that were opened together, or else those in the open picture's folder. Its current one is open,
/// except while the shoot is browsed; the grid then shares its shots and its selection.
class Filmstrip : public QListView {
    Q_OBJECT

public:
    Filmstrip(const Workspace& workspace, Opener& opener);

    /// So many places after the current shot; invalid beyond the ends.
    QModelIndex neighbour(int places) const { return model()->index(currentIndex().row() + places, 0); }
    /// Makes that the current one.
    void go(int places);
    /// In their order; at least the open picture, if that came from a file.
    QStringList selected_paths() const;
    QList<ShotFiles> selected_shots() const;
    StripModel& shots() const { return *model_; }
    ShotFilter& filter() const { return *filter_; }
    /// Makes its shot the current one, and the only one selected.
    void show_shot(const QString& path);

    /// Closes the open picture, which must need no saving. It ends when one opens.
    void browse();
    void stop_browsing();
    bool is_browsing() const { return is_browsing_; }

    void refresh(const QString& path);
    /// Follows what other programs have done to its files.
    void look_again();

signals:
    void browsing_changed();

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyboardSearch(const QString& /*text*/) override {}

private:
    void follow_document();
    void list_folder(const QString& path);
    void keep_a_current_shot();
    void read_neighbours();
    void open_wanted();

    Workspace workspace_;
    Opener& opener_;
    StripModel* model_;
    ShotFilter* filter_;
    QString shown_as_open_;
    /// It waits until the picture before it has opened, so that a held key skips pictures.
    QString wanted_;
    bool is_following_ = false;
    bool is_browsing_ = false;
};

}  // namespace warpshop
