#pragma once

#include <QAbstractListModel>
#include <QSet>
#include <QThreadPool>

#include "ui/filmstrip/thumbnailer.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

/// The pictures of the filmstrip. A thumbnail is made when it is first looked at, and only the recent ones are kept.
class StripModel : public QAbstractListModel {
    Q_OBJECT

public:
    enum : int { edited_role = Qt::UserRole, open_role, doubt_role };

    StripModel(const Workspace& workspace, QObject* parent);
    ~StripModel() override;

    const QStringList& paths() const { return paths_; }
    void set_paths(const QStringList& paths);
    /// The old thumbnail shows until the new one is there.
    void refresh(const QString& path);

    void refresh_all();

    int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(paths_.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;

signals:
    void thumbnail_wanted() const;

private:
    void make_next();
    void announce(const QString& path);

    Workspace workspace_;
    QStringList paths_;
    QCache<QString, Thumbnailer::Thumbnail> thumbnails_{400};
    QSet<QString> outdated_;
    /// What was looked at last comes last, and is made first.
    mutable QStringList wanted_;
    QString in_the_making_;
    Thumbnailer thumbnailer_;
    std::stop_source stop_;
    QThreadPool thread_;
};

}  // namespace warpshop
