#include "ui/filmstrip/strip_model.h"

#include <QFileInfo>

#include "app/document/document.h"
#include "app/files/xmp_sidecars.h"
#include "app/shoot/listing.h"
#include "ui/widgets/controls.h"

namespace warpshop {

StripModel::StripModel(const Workspace& workspace, QObject* parent)
    : QAbstractListModel(parent), workspace_(workspace), thumbnails_(workspace) {
    connect(&thumbnails_, &PreviewQueue::made, this,
            [this](const QString& path) { announce(path, Qt::DecorationRole); });
    connect(this, &StripModel::facts_wanted, this, &StripModel::read_facts, Qt::QueuedConnection);
}

QStringList StripModel::paths() const {
    QStringList all;
    for (const Entry& shot : shots_) all += shot.files;
    return all;
}

void StripModel::set_paths(const QStringList& paths) {
    beginResetModel();
    shots_.clear();
    for (const ShotFiles& files : shots_to_show(paths)) shots_.push_back({files});
    number_rows();
    unread_.clear();
    // More than the grid shows on any screen.
    constexpr qsizetype most_thumbnails = 320;
    thumbnails_.restart(thumbnail_size, most_thumbnails);
    endResetModel();
}

void StripModel::put_first(const QString& path) {
    const QModelIndex place = find(path);
    if (!place.isValid()) return;
    ShotFiles& files = shots_[place.row()].files;
    files.move(files.indexOf(path), 0);
    announce(path, files_role);
}

void StripModel::replace(const QString& path, const ShotFiles& files) {
    const int row = find(path).row();
    if (row < 0) return;
    if (files.isEmpty()) {
        beginRemoveRows({}, row, row);
        shots_.erase(shots_.begin() + row);
        number_rows();
        return endRemoveRows();
    }
    for (const QString& file : std::exchange(shots_[row].files, files)) rows_.remove(file);
    for (const QString& file : files) rows_[file] = row;
    shots_[row].reading = 0;
    refresh(files.first());
    announce(files.first(), files_role);
}

void StripModel::set_rating(const QString& path, const Rating& rating) {
    if (!find(path).isValid()) return;
    Entry& shot = shots_[find(path).row()];
    // A reading that is under way may have seen the old one.
    shot.reading = shot.facts ? next_serial() : 0;
    if (shot.facts) shot.facts->rating = rating;
    announce(path, facts_role);
}

void StripModel::refresh(const QString& path) {
    thumbnails_.outdate(path);
    announce(path, Qt::DecorationRole);
    emit outdated(path);
}

void StripModel::refresh_all() {
    thumbnails_.outdate_all();
    for (const Entry& shot : shots_) shot.reading = 0;
    unread_.clear();
    if (!shots_.empty()) emit dataChanged(index(0), index(rowCount() - 1));
    emit outdated({});
}

const Facts* StripModel::facts(int row) const {
    const Entry& shot = shots_[row];
    if (shot.reading == 0) {
        shot.reading = next_serial();
        unread_ += shot.files.first();
        if (unread_.size() == 1) emit facts_wanted();
    }
    return shot.facts ? &*shot.facts : nullptr;
}

QVariant StripModel::data(const QModelIndex& index, int role) const {
    const ShotFiles& files = shots_[index.row()].files;
    const QString& path = files.first();
    if (role == files_role) return files;
    if (role == open_role) return path == workspace_.document.source().path;
    if (role == Qt::DisplayRole)
        return QFileInfo(path).fileName() + (files.size() > 1 ? '+' + QFileInfo(files[1]).suffix() : QString());
    if (role == facts_role)
        return facts(index.row()) == nullptr ? QVariant() : QVariant::fromValue(*facts(index.row()));
    if (role == Qt::DecorationRole) thumbnails_.want(path);
    const Preview* known = thumbnails_.find(path);
    if (role == Qt::ToolTipRole) return plain_tip(known == nullptr || known->problem.isEmpty() ? path : known->problem);
    if (role == edited_role) return known != nullptr && known->is_edited;
    if (role == doubt_role) return known != nullptr && known->is_in_doubt;
    return role == Qt::DecorationRole && known != nullptr ? QVariant(known->image) : QVariant();
}

void StripModel::read_facts() {
    constexpr size_t most_at_once = 64;
    if (is_reading_ || unread_.isEmpty()) return;
    std::vector<Entry> batch;
    while (batch.size() < most_at_once && !unread_.isEmpty()) {
        if (const QModelIndex place = find(unread_.takeLast()); place.isValid()) batch.push_back(shots_[place.row()]);
    }
    is_reading_ = true;
    reader_.start([this, batch]() mutable {
        for (Entry& shot : batch) {
            shot.facts = facts_of(shot.files.first());
            shot.facts->rating = sidecar_rating(shot.files).value_or(shot.facts->rating);
        }
        QMetaObject::invokeMethod(this, [this, batch] {
            is_reading_ = false;
            for (const Entry& read : batch) {
                const QModelIndex place = find(read.files.first());
                if (!place.isValid() || shots_[place.row()].reading != read.reading) continue;
                shots_[place.row()].facts = read.facts;
                announce(read.files.first(), facts_role);
            }
            read_facts();
        });
    });
}

void StripModel::number_rows() {
    rows_.clear();
    for (int row = 0; row < rowCount(); ++row) {
        for (const QString& file : shots_[row].files) rows_[file] = row;
    }
}

void StripModel::announce(const QString& path, int role) {
    // The filter looks again only where no role is named.
    const QModelIndex place = find(path);
    if (place.isValid()) emit dataChanged(place, place, role == Qt::DecorationRole ? QList{role} : QList<int>());
}

}  // namespace warpshop
