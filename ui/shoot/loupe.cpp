#include "ui/shoot/loupe.h"

#include <QKeyEvent>
#include <QPainter>
#include <algorithm>

#include "ui/filmstrip/filmstrip.h"
#include "ui/filmstrip/shot_filter.h"
#include "ui/filmstrip/shot_painter.h"
#include "ui/filmstrip/strip_model.h"
#include "ui/widgets/theme.h"

namespace warpshop {

Loupe::Loupe(const Workspace& workspace, Filmstrip& strip) : strip_(strip), previews_(workspace) {
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setAccessibleName(tr("Loupe"));
    connect(strip.selectionModel(), &QItemSelectionModel::currentChanged, this, &Loupe::move_active_pane);
    connect(&previews_, &PreviewQueue::made, this, [this](const QString& path) {
        if (panes_.contains(path)) update();
    });
    connect(&strip.filter(), &ShotFilter::dataChanged, this, [this](const QModelIndex& first, const QModelIndex& last) {
        if (first != last || first == strip_.currentIndex() || panes_.contains(path_at(first))) follow_current();
    });
    connect(&strip.filter(), &ShotFilter::chosen, this, &Loupe::follow_current);
    connect(&strip.shots(), &StripModel::outdated, this, [this](const QString& path) {
        path.isEmpty() ? previews_.outdate_all() : previews_.outdate(path);
        ask_for_previews();
    });
}

void Loupe::show_shots(int count) {
    const QModelIndex current = strip_.currentIndex();
    QStringList paths = strip_.selected_paths();
    if (count == 1 || paths.size() < count) {
        const QModelIndex next = strip_.neighbour(1);
        paths = {path_at(current), path_at(next.isValid() ? next : strip_.neighbour(-1))};
    }
    panes_ = paths.mid(0, count);
    is_zoomed_ = false;
    unsetCursor();
    activate(count - 1);
}

void Loupe::toggle_zoom() {
    is_zoomed_ = !is_zoomed_;
    setCursor(is_zoomed_ ? Qt::OpenHandCursor : Qt::ArrowCursor);
    follow_current();
}

QRect Loupe::place_of(qsizetype pane) const {
    const int each = width() / static_cast<int>(panes_.size());
    return QRect(static_cast<int>(pane) * each, 0, each, height()).adjusted(2, 2, -2, -2);
}

QRect Loupe::room_of(qsizetype pane) const {
    return place_of(pane).adjusted(2, 2, -2, panes_.size() > 1 ? -fontMetrics().height() - 6 : -2);
}

void Loupe::activate(qsizetype pane) {
    active_ = pane;
    strip_.show_shot(panes_[pane]);
    follow_current();
}

/// It steps over the other pane's picture.
void Loupe::move_active_pane(const QModelIndex& current, const QModelIndex& previous) {
    const QString path = path_at(current);
    if (!isVisible() || path == panes_[active_] || !panes_.contains(path) || !previous.isValid())
        return follow_current();
    const QModelIndex beyond = strip_.neighbour(current.row() > previous.row() ? 1 : -1);
    strip_.show_shot(beyond.isValid() ? path_at(beyond) : panes_[active_]);
}

void Loupe::follow_current() {
    panes_[active_] = path_at(strip_.currentIndex());
    ask_for_previews();
    update();
}

void Loupe::ask_for_previews() {
    if (!isVisible()) return;
    const QList<int> ahead = is_zoomed_ ? QList<int>() : QList{1, 2, -1, 3};
    const QSize size = is_zoomed_ ? QSize(0, 0) : (room_of(0).size() * devicePixelRatioF()).expandedTo({64, 64});
    if (size != previews_.size()) previews_.restart(size, panes_.size() + 2 * ahead.size());
    QStringList paths = QStringList(panes_[active_]) + panes_;
    for (const int places : ahead) paths += path_at(strip_.neighbour(places));
    paths.removeAll({});
    previews_.want_only(paths);
}

void Loupe::hideEvent(QHideEvent* /*event*/) { previews_.restart({}, 0); }

void Loupe::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme::canvas);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    for (qsizetype pane = 0; pane < panes_.size(); ++pane) paint_pane(painter, pane);
}

void Loupe::paint_pane(QPainter& painter, qsizetype pane) {
    const QModelIndex shot = strip_.shots().find(panes_[pane]);
    const QRect room = room_of(pane);
    painter.setClipRect(room);
    painter.setPen(theme::muted);
    if (!shot.isValid()) return painter.drawText(room, Qt::AlignCenter, tr("No picture"));
    const Preview* sharp = previews_.find(panes_[pane]);
    const QImage image = sharp != nullptr ? sharp->image : shot.data(Qt::DecorationRole).value<QImage>();
    const bool is_whole_size = is_zoomed_ && sharp != nullptr;
    QRectF place({}, is_whole_size ? QSizeF(image.size()) / devicePixelRatioF()
                                   : QSizeF(image.size().scaled(room.size(), Qt::KeepAspectRatio)));
    const auto start = [&](double length, int from, int space, double middle) {
        return from + std::round(length <= space ? (space - length) / 2
                                                 : std::clamp(space / 2.0 - middle * length, space - length, 0.0));
    };
    place.moveTo(start(place.width(), room.left(), room.width(), middle_.x()),
                 start(place.height(), room.top(), room.height(), middle_.y()));
    painter.drawImage(place, image);
    const QString words = sharp == nullptr ? tr("Reading…") : sharp->problem;
    if (!words.isEmpty()) {
        constexpr int flags = Qt::AlignHCenter | Qt::AlignBottom | Qt::TextWordWrap;
        painter.fillRect(painter.boundingRect(room, flags, words).adjusted(-6, -2, 6, 0), theme::canvas);
        painter.setPen(sharp == nullptr ? theme::muted : theme::problem);
        painter.drawText(room, flags, words);
    }
    paint_rating(painter, room, shot);
    painter.setClipping(false);
    if (panes_.size() > 1) {
        painter.setPen(pane == active_ ? theme::accent : theme::muted);
        painter.drawText(place_of(pane).adjusted(0, 0, 0, -3), Qt::AlignHCenter | Qt::AlignBottom,
                         fontMetrics().elidedText(describe_shot(shot), Qt::ElideRight, room.width()));
        if (pane == active_) painter.drawRect(place_of(pane));
    }
    if (sharp != nullptr && pane == active_) emit painted_sharp(panes_[pane]);
}

void Loupe::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) return strip_.go(key == Qt::Key_Left ? -1 : 1);
    if (key == Qt::Key_Up || key == Qt::Key_Down) return activate((active_ + 1) % panes_.size());
    QWidget::keyPressEvent(event);
}

void Loupe::mousePressEvent(QMouseEvent* event) {
    pointer_ = event->position();
    activate(place_of(0).right() < pointer_.x() ? panes_.size() - 1 : 0);
}

void Loupe::mouseMoveEvent(QMouseEvent* event) {
    const QPointF way = (event->position() - std::exchange(pointer_, event->position())) * devicePixelRatioF();
    const Preview* shown = previews_.find(panes_[active_]);
    if (!is_zoomed_ || shown == nullptr || shown->image.isNull()) return;
    const auto moved = [&](double middle, double by, int length, int space) {
        const double least = std::min(space * devicePixelRatioF() / length, 1.0) / 2;
        return std::clamp(middle - by / length, least, 1 - least);
    };
    middle_ = {moved(middle_.x(), way.x(), shown->image.width(), room_of(0).width()),
               moved(middle_.y(), way.y(), shown->image.height(), room_of(0).height())};
    update();
}

}  // namespace warpshop
