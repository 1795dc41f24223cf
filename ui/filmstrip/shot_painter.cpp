#include "ui/filmstrip/shot_painter.h"

#include <QPainter>

#include "ui/filmstrip/strip_model.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

Facts facts_at(const QModelIndex& shot) { return shot.data(StripModel::facts_role).value<Facts>(); }

QColor label_color(const QString& label) {
    static const QHash<QString, QColor> colors{{"red", 0xe5484d},  {"yellow", 0xf0d030}, {"green", 0x46b75a},
                                               {"blue", 0x4890f0}, {"purple", 0xb070e8}, {"orange", 0xf08830}};
    return colors.value(label.toLower(), theme::text);
}

}  // namespace

void ShotPainter::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const QRect cell = option.rect.adjusted(1, 1, -1, -1);
    const QRect room = cell.adjusted(3, 3, -3, -19);
    const bool is_selected = option.state.testFlag(QStyle::State_Selected);
    painter->save();
    painter->setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
    painter->fillRect(cell, is_selected ? theme::line : theme::panel);
    const QVariant thumbnail = index.data(Qt::DecorationRole);
    if (const auto image = thumbnail.value<QImage>(); !image.isNull()) {
        QRect place(QPoint(), image.size().scaled(room.size(), Qt::KeepAspectRatio));
        place.moveCenter(room.center());
        painter->setOpacity(facts_at(index).rating.flag == Rating::Flag::rejected ? 0.35 : 1);
        painter->drawImage(place, image);
        painter->setOpacity(1);
    } else if (thumbnail.isValid()) {
        painter->setPen(theme::problem);
        painter->drawText(room, Qt::AlignCenter, QObject::tr("unreadable"));
    }
    paint_rating(*painter, room, index);
    const QString mark = index.data(StripModel::doubt_role).toBool()    ? "? "
                         : index.data(StripModel::edited_role).toBool() ? "● "
                                                                        : "";
    painter->setPen(is_selected ? theme::text : theme::muted);
    painter->drawText(cell.adjusted(0, 0, 0, -1), Qt::AlignHCenter | Qt::AlignBottom,
                      option.fontMetrics.elidedText(mark + index.data().toString(), Qt::ElideMiddle, room.width()));
    painter->setPen(theme::accent);
    if (index.data(StripModel::open_role).toBool() || (is_selected && option.state.testFlag(QStyle::State_HasFocus)))
        painter->drawRect(QRectF(cell).adjusted(0.5, 0.5, -0.5, -0.5));
    painter->restore();
}

void paint_rating(QPainter& painter, const QRect& place, const QModelIndex& shot) {
    const Rating rating = facts_at(shot).rating;
    const std::array<std::pair<QString, QColor>, 4> parts{
        {{rating.flag == Rating::Flag::rejected ? "✕" : "", theme::problem},
         {rating.flag == Rating::Flag::picked ? "⚑" : "", theme::text},
         {QString(rating.stars, u'★'), theme::accent},
         {rating.label.isEmpty() ? "" : "■", label_color(rating.label)}}};
    QPoint corner = place.topLeft();
    for (const auto& [text, color] : parts) {
        if (text.isEmpty()) continue;
        const QRect badge(corner, painter.fontMetrics().size(0, text) + QSize(6, 0));
        painter.fillRect(badge, QColor(0, 0, 0, 190));
        painter.setPen(color);
        painter.drawText(badge, Qt::AlignCenter, text);
        corner.rx() += badge.width();
    }
}

QString describe_shot(const QModelIndex& shot) {
    const Facts facts = facts_at(shot);
    QStringList parts{shot.data().toString(), facts.exposure(), facts.lens, facts.camera,
                      facts.taken.toString("yyyy-MM-dd hh:mm")};
    parts.removeAll({});
    return parts.join("   ·   ");
}

}  // namespace warpshop
