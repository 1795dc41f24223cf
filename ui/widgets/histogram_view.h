#pragma once

#include <QWidget>

#include "gpu/present/view.h"

namespace warpshop {

void draw_histogram(QPainter& painter, const Histogram& histogram, const QRectF& area, double opacity = 1);

/// The three channels of the result, with a mark in each top corner that lights where pixels clip, over its least,
/// greatest and mean value.
class HistogramView : public QWidget {
    Q_OBJECT

public:
    explicit HistogramView(QWidget* parent = nullptr);

    void set_histogram(const Histogram& histogram);
    void set_extent(const Extent& extent);
    QSize sizeHint() const override { return {256, 98}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString share(uint32_t pixels) const;

    Histogram histogram_;
    QString statistics_;
};

}  // namespace warpshop
