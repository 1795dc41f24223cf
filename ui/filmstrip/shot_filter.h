#pragma once

#include <QSortFilterProxyModel>

namespace warpshop {

class StripModel;

/// The shots that are shown, in their order. The open picture always is.
class ShotFilter : public QSortFilterProxyModel {
    Q_OBJECT

public:
    /// After the last come one to five stars, or more.
    enum Show { all, not_rejected, unrated, rejected, picked };
    enum Order { by_name, by_time, by_stars };
    struct Choice {
        int show = all;
        /// 0 takes any; the others count label_names from 1.
        int label = 0;
        int order = by_name;
    };

    ShotFilter(StripModel& shots, QObject* parent);

    const Choice& choice() const { return choice_; }
    void choose(const Choice& choice);
    QModelIndex find(const QString& path) const;

signals:
    void chosen();

protected:
    bool filterAcceptsRow(int row, const QModelIndex& parent) const override;
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;

private:
    StripModel& shots_;
    Choice choice_;
};

/// The file that stands for the shot; empty for no index.
QString path_at(const QModelIndex& shot);

}  // namespace warpshop
