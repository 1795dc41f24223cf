#pragma once

#include <QLabel>
#include <QPainter>

namespace warpshop {

/// A muted line that ends in an ellipsis rather than widen its window.
class ElidedLabel : public QLabel {
public:
    ElidedLabel() {
        setTextFormat(Qt::PlainText);
        setProperty("tone", "muted");
    }

    QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()),
                                fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width() + 1));
    }
};

}  // namespace warpshop
