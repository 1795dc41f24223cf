#include "ui/widgets/notice_bar.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "ui/widgets/controls.h"

namespace warpshop {

NoticeBar::NoticeBar(QWidget* parent) : QFrame(parent), message_(plain_label()) {
    setObjectName("notice");
    auto* dismiss = icon_button("close", tr("Dismiss"), tr("Hide this message"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(14, 8, 8, 8);
    row->addWidget(message_, 1);
    row->addWidget(dismiss, 0, Qt::AlignTop);
    message_->setWordWrap(true);

    expiry_.setSingleShot(true);
    connect(&expiry_, &QTimer::timeout, this, [this] { warn({}); });
    connect(dismiss, &QToolButton::clicked, this, [this] { warn({}); });
    parent->installEventFilter(this);
    place();
}

void NoticeBar::tell(const QString& text) {
    warn({text});
    expiry_.start(std::chrono::milliseconds(2500 + 40 * text.size()));
}

void NoticeBar::warn(const QStringList& sentences) {
    constexpr qsizetype most_shown = 6;
    QStringList shown = sentences.mid(0, most_shown);
    if (sentences.size() > most_shown) shown << tr("%1 more like these.").arg(sentences.size() - most_shown);
    expiry_.stop();
    message_->setText(shown.join('\n'));
    place();
}

bool NoticeBar::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) place();
    return false;
}

void NoticeBar::place() {
    constexpr int margin = 14;
    const QSize room = parentWidget()->size();
    const int text_width = fontMetrics().size(0, message_->text()).width();
    const int wide = std::min({text_width + 70, 680, room.width() - 2 * margin});
    const int high = layout()->totalHeightForWidth(wide);
    setGeometry((room.width() - wide) / 2, room.height() - high - margin, wide, high);
    setVisible(!message_->text().isEmpty());
    raise();
}

}  // namespace warpshop
