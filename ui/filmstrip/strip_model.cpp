#include "ui/filmstrip/strip_model.h"

#include <QFileInfo>

#include "app/document/document.h"
#include "app/document/settings.h"
#include "ui/widgets/controls.h"

namespace warpshop {

StripModel::StripModel(const Workspace& workspace, QObject* parent)
    : QAbstractListModel(parent), workspace_(workspace) {
    thread_.setMaxThreadCount(1);
    connect(this, &StripModel::thumbnail_wanted, this, &StripModel::make_next, Qt::QueuedConnection);
}

StripModel::~StripModel() {
    stop_.request_stop();
    thread_.waitForDone();
}

void StripModel::set_paths(const QStringList& paths) {
    beginResetModel();
    paths_ = paths;
    wanted_.clear();
    thumbnails_.clear();
    endResetModel();
}

void StripModel::refresh(const QString& path) {
    outdated_.insert(path);
    announce(path);
}

void StripModel::refresh_all() {
    for (const QString& path : thumbnails_.keys()) refresh(path);
}

void StripModel::announce(const QString& path) {
    const QModelIndex place = index(static_cast<int>(paths_.indexOf(path)));
    if (place.isValid()) emit dataChanged(place, place, {Qt::DecorationRole});
}

QVariant StripModel::data(const QModelIndex& index, int role) const {
    // More than a screen holds; what has been scrolled past falls off the list.
    constexpr qsizetype most_wanted = 40;
    const QString& path = paths_[index.row()];
    const Thumbnailer::Thumbnail* known = thumbnails_.object(path);
    if (role == Qt::DisplayRole) return QFileInfo(path).fileName();
    if (role == Qt::ToolTipRole) return plain_tip(known == nullptr || known->problem.isEmpty() ? path : known->problem);
    if (role == edited_role) return known != nullptr && known->is_edited;
    if (role == doubt_role) return known != nullptr && known->is_in_doubt;
    if (role == open_role) return path == workspace_.document.source().path;
    if (role != Qt::DecorationRole) return {};
    if ((known == nullptr || outdated_.contains(path)) && path != in_the_making_) {
        wanted_.removeOne(path);
        wanted_.append(path);
        if (wanted_.size() > most_wanted) wanted_.removeFirst();
        emit thumbnail_wanted();
    }
    return known == nullptr ? QVariant() : QVariant(known->image);
}

void StripModel::make_next() {
    if (!in_the_making_.isEmpty() || wanted_.isEmpty()) return;
    in_the_making_ = wanted_.takeLast();
    outdated_.remove(in_the_making_);
    Thumbnailer::Order order{in_the_making_, workspace_.settings.max_pixels(), workspace_.settings.sidecars};
    if (const Document& document = workspace_.document; order.path == document.source().path) {
        order.picture = document.source().picture;
        if (!in_effect(document.stack()).steps.empty()) order.stack = document.stack();
    }
    thread_.start([this, order] {
        QMetaObject::invokeMethod(this, [this, made = thumbnailer_.make(order, stop_.get_token())] {
            thumbnails_.insert(in_the_making_, new Thumbnailer::Thumbnail(made));
            announce(std::exchange(in_the_making_, {}));
            make_next();
        });
    });
}

}  // namespace warpshop
