#include "ui/window/preview_page.h"

#include <QPainter>

#include "ui/widgets/theme.h"

namespace warpshop {

void PreviewPage::set_picture(const QImage& picture) {
    picture_ = picture;
    update();
}

void PreviewPage::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme::canvas);
    QRect place({}, picture_.size().scaled(size(), Qt::KeepAspectRatio));
    place.moveCenter(rect().center());
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(place, picture_);
    painter.setPen(theme::accent);
    painter.drawText(rect().adjusted(16, 12, 0, 0), tr("The camera's preview"));
}

}  // namespace warpshop
