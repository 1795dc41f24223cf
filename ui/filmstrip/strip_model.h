#pragma once

#include <QAbstractListModel>

#include "app/files/metadata/facts.h"
#include "app/files/shots.h"
#include "ui/filmstrip/preview_queue.h"

namespace warpshop {

/// The shots of the filmstrip and the grid. A shot's thumbnail and facts are read when it is first looked at.
class StripModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// `files_role` gives the ShotFiles, and `facts_role` the Facts with the shot's rating, once they are known.
    enum : int { edited_role = Qt::UserRole, open_role, doubt_role, files_role, facts_role };

    StripModel(const Workspace& workspace, QObject* parent);

    /// Every file of every shot.
    QStringList paths() const;
    void set_paths(const QStringList& paths);
    /// Of the shot that has this file.
    QModelIndex find(const QString& path) const { return index(rows_.value(path, -1)); }
    /// Lets this file stand for its shot.
    void put_first(const QString& path);
    /// With no files, the shot has gone.
    void replace(const QString& path, const ShotFiles& files);
    void set_rating(const QString& path, const Rating& rating);

    /// The old thumbnail shows until the new one is there.
    void refresh(const QString& path);
    void refresh_all();
    /// Null until they have been read, which it sees to.
    const Facts* facts(int row) const;
    bool is_reading() const { return is_reading_ || !unread_.isEmpty(); }

    int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(shots_.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;

signals:
    void facts_wanted() const;
    /// A picture's edits or its file may have changed; with no path, any picture's.
    void outdated(const QString& path);

private:
    struct Entry {
        ShotFiles files;
        std::optional<Facts> facts = {};
        /// The number of the reading that is still of use, or 0 while one is due.
        mutable uint64_t reading = 0;
    };

    void read_facts();
    void number_rows();
    void announce(const QString& path, int role);

    Workspace workspace_;
    std::vector<Entry> shots_;
    QHash<QString, int> rows_;
    mutable PreviewQueue thumbnails_;
    /// What was looked at last comes last, and is read first.
    mutable QStringList unread_;
    bool is_reading_ = false;
    QThreadPool reader_;
};

}  // namespace warpshop

Q_DECLARE_METATYPE(warpshop::Facts)
