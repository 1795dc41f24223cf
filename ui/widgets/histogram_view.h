#pragma once

#include <QWidget>

#include "gpu/present/view.h"

namespace warpshop {

/// The three channels of the result, with a mark in each top corner that lights where pixels clip.
class HistogramView : public QWidget {
    Q_OBJECT

public:
    explicit HistogramView(QWidget* parent = nullptr);

    void set_histogram(const Histogram& histogram);
    QSize sizeHint() const override { return {256, 84}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString share(uint32_t pixels) const;

    Histogram histogram_;
};

}  // namespace warpshop
