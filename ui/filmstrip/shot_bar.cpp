#include "ui/filmstrip/shot_bar.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QTimer>

#include "ui/filmstrip/filmstrip.h"
#include "ui/filmstrip/shot_filter.h"
#include "ui/filmstrip/shot_painter.h"
#include "ui/filmstrip/strip_model.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/elided_label.h"

namespace warpshop {

ShotBar::ShotBar(Filmstrip& strip) {
    ShotFilter& filter = strip.filter();
    auto* facts = new ElidedLabel;
    QLabel* count = plain_label({}, "muted");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 1, 4, 1);
    row->addWidget(facts, 1);
    row->addWidget(count);
    const auto add_choice = [&](int ShotFilter::Choice::*field, const QString& name, const QString& tip,
                                const QStringList& items) {
        auto* box = described(new QComboBox, name, tip);
        box->addItems(items);
        ignore_idle_wheel(box);
        row->addWidget(box);
        connect(box, &QComboBox::activated, this, [this, &filter, field](int index) {
            ShotFilter::Choice choice = filter.choice();
            choice.*field = index;
            filter.choose(choice);
            // Once the key that has made the choice is used up.
            QMetaObject::invokeMethod(this, &ShotBar::settled, Qt::QueuedConnection);
        });
        connect(&filter, &ShotFilter::chosen, box,
                [box, &filter, field] { box->setCurrentIndex(filter.choice().*field); });
    };
    QStringList shows{tr("All pictures"), tr("Not rejected"), tr("Unrated"), tr("Rejected"), tr("Picked")};
    for (int stars = 1; stars <= most_stars; ++stars)
        shows += (stars < most_stars ? tr("%1 or more") : "%1").arg(QString(stars, u'★'));
    QStringList labels{tr("Any label")};
    for (const char* label : label_names) labels += label;
    add_choice(&ShotFilter::Choice::show, tr("Show"), tr("Which pictures to show"), shows);
    add_choice(&ShotFilter::Choice::label, tr("Label"), tr("Show only the pictures with this colour label"), labels);
    add_choice(&ShotFilter::Choice::order, tr("Order"), tr("The pictures' order"),
               {tr("By name"), tr("By time taken"), tr("By stars")});

    // Once for all the changes of a turn of the event loop.
    auto* soon = new QTimer(this);
    soon->setSingleShot(true);
    connect(soon, &QTimer::timeout, this, [&strip, &filter, facts, count] {
        facts->setText(describe_shot(strip.currentIndex()));
        const bool is_partial = strip.shots().is_reading() && filter.rowCount() < strip.shots().rowCount();
        count->setText(tr("%1 of %2%3")
                           .arg(filter.rowCount())
                           .arg(strip.shots().rowCount())
                           .arg(is_partial ? tr(", reading…") : ""));
    });
    const auto follow = [soon] { soon->start(); };
    connect(strip.selectionModel(), &QItemSelectionModel::currentChanged, this, follow);
    connect(&strip.shots(), &StripModel::dataChanged, this, follow);
    connect(&strip.shots(), &StripModel::modelReset, this, follow);
    connect(&strip.shots(), &StripModel::rowsRemoved, this, follow);
    connect(&filter, &ShotFilter::chosen, this, follow);
}

QWidget* with_shot_bar(Filmstrip& strip) {
    auto* both = new QWidget;
    auto* bar = new ShotBar(strip);
    // The bar must not keep the window from being narrow.
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QObject::connect(bar, &ShotBar::settled, &strip, qOverload<>(&QWidget::setFocus));
    auto* column = new QVBoxLayout(both);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(bar);
    column->addWidget(&strip);
    both->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    return both;
}

}  // namespace warpshop
