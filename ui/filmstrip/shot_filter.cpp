#include "ui/filmstrip/shot_filter.h"

#include "ui/filmstrip/strip_model.h"

namespace warpshop {

ShotFilter::ShotFilter(StripModel& shots, QObject* parent) : QSortFilterProxyModel(parent), shots_(shots) {
    setSourceModel(&shots);
}

void ShotFilter::choose(const Choice& choice) {
    choice_ = choice;
    invalidate();
    sort(choice.order == by_name ? -1 : 0);
    emit chosen();
}

QModelIndex ShotFilter::find(const QString& path) const { return mapFromSource(shots_.find(path)); }

bool ShotFilter::filterAcceptsRow(int row, const QModelIndex& /*parent*/) const {
    if ((choice_.show == all && choice_.label == 0) || shots_.index(row).data(StripModel::open_role).toBool())
        return true;
    const Facts* facts = shots_.facts(row);
    if (facts == nullptr) return false;
    const Rating& rating = facts->rating;
    if (choice_.label > 0 && rating.label.compare(label_names.at(choice_.label - 1), Qt::CaseInsensitive) != 0)
        return false;
    switch (choice_.show) {
        case not_rejected:
            return rating.flag != Rating::Flag::rejected;
        case unrated:
            return rating.stars == 0 && rating.flag == Rating::Flag::none;
        case rejected:
            return rating.flag == Rating::Flag::rejected;
        case picked:
            return rating.flag == Rating::Flag::picked;
        default:
            return rating.stars >= choice_.show - picked;
    }
}

bool ShotFilter::lessThan(const QModelIndex& left, const QModelIndex& right) const {
    // Those that are yet to be read come last.
    const auto rank = [this](int row) {
        const Facts* facts = shots_.facts(row);
        if (facts == nullptr) return std::pair(std::numeric_limits<qint64>::max(), row);
        const qint64 stars = facts->rating.flag == Rating::Flag::rejected ? -1 : facts->rating.stars;
        return std::pair(choice_.order == by_time ? facts->taken.toSecsSinceEpoch() : -stars, row);
    };
    return rank(left.row()) < rank(right.row());
}

QString path_at(const QModelIndex& shot) { return shot.data(StripModel::files_role).toStringList().value(0); }

}  // namespace warpshop
