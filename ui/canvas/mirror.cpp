#include "ui/canvas/mirror.h"

#include <QEvent>
#include <QPainter>
#include <QScopedValueRollback>

namespace warpshop {

Mirror::Mirror(QWidget& original, QWidget& cover, const QWidget& host)
    : QWidget(&cover), original_(original), host_(host) {
    original.installEventFilter(this);
    cover.installEventFilter(this);
    connect(&original, &QObject::destroyed, this, [this] { delete this; });
    hide();
}

bool Mirror::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    const bool moves = type == QEvent::Move || type == QEvent::Resize || type == QEvent::Show || type == QEvent::Hide;
    if (!is_painting_ && (moves || (type == QEvent::Paint && watched == &original_))) follow();
    return false;
}

void Mirror::paintEvent(QPaintEvent* /*event*/) {
    const QScopedValueRollback painting(is_painting_, true);
    const QPixmap look = original_.grab();
    QPainter(this).drawPixmap(0, 0, look);
}

void Mirror::follow() {
    setVisible(original_.isVisible());
    if (isHidden()) return;
    const QWidget* window = host_.window();
    setGeometry({host_.mapFrom(window, original_.mapTo(window, QPoint())), original_.size()});
    update();
}

}  // namespace warpshop
