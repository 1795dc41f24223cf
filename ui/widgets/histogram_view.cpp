#include "ui/widgets/histogram_view.h"

#include <QLocale>
#include <QPainter>
#include <numeric>

#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

/// The end bins and lone spikes may run off the top, or they would flatten all the rest.
double ceiling_of(const Histogram& histogram) {
    uint32_t ceiling = 1;
    for (auto counts : histogram.counts) {
        constexpr int spikes = 3;
        std::nth_element(counts.begin() + 1, counts.begin() + 1 + spikes, counts.end() - 1, std::greater());
        ceiling = std::max(ceiling, counts[1 + spikes]);
    }
    return ceiling * 1.15;
}

QPolygonF outline(const std::array<uint32_t, Histogram::bins>& counts, double ceiling, const QRectF& area) {
    QPolygonF points{area.bottomLeft()};
    for (int bin = 0; bin < Histogram::bins; ++bin) {
        const double y = area.bottom() - area.height() * std::min(counts[bin] / ceiling, 1.0);
        points << QPointF(area.left() + area.width() * bin / Histogram::bins, y)
               << QPointF(area.left() + area.width() * (bin + 1) / Histogram::bins, y);
    }
    return points << area.bottomRight();
}

/// `inward` is 1 at the left edge and -1 at the right.
void draw_clipping_mark(QPainter& painter, QPointF tip, double inward, const QString& share) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(share.isEmpty() ? theme::line : theme::accent);
    painter.drawPolygon(QPolygonF{tip, tip + QPointF(7 * inward, -4), tip + QPointF(7 * inward, 4)});
    painter.setPen(theme::muted);
    painter.drawText(QRectF(tip + QPointF(12 * inward, -8), QSizeF(90 * inward, 16)).normalized(),
                     Qt::AlignVCenter | (inward > 0 ? Qt::AlignLeft : Qt::AlignRight), share);
}

}  // namespace

void draw_histogram(QPainter& painter, const Histogram& histogram, const QRectF& area, double opacity) {
    // Added together, the three colours make grey.
    constexpr std::array colors = {QColor(112, 14, 12), QColor(8, 92, 20), QColor(10, 24, 98)};
    const double ceiling = ceiling_of(histogram);
    painter.save();
    painter.setPen(Qt::NoPen);
    painter.setOpacity(opacity);
    painter.setCompositionMode(QPainter::CompositionMode_Plus);
    for (size_t channel = 0; channel < colors.size(); ++channel) {
        painter.setBrush(colors[channel]);
        painter.drawPolygon(outline(histogram.counts[channel], ceiling, area));
    }
    painter.restore();
}

HistogramView::HistogramView(QWidget* parent) : QWidget(parent) {
    setMinimumHeight(64);
    describe(this, tr("Histogram"),
             tr("The tones of the result, dark to light. A corner lights, with the share of the pixels, "
                "where a channel clips to black or to white."));
}

void HistogramView::set_histogram(const Histogram& histogram) {
    if (histogram == histogram_) return;
    histogram_ = histogram;
    setAccessibleDescription(
        tr("%1 pixels clip to black and %2 to white").arg(histogram.clipped_low).arg(histogram.clipped_high));
    update();
}

void HistogramView::set_extent(const Extent& extent) {
    const auto text = [this](double level) {
        return locale().toString(level, 'g', 5).remove(locale().groupSeparator());
    };
    const QString statistics =
        extent.count == 0
            ? QString()
            : tr("min %1    mean %2    max %3").arg(text(extent.least), text(extent.mean()), text(extent.most));
    if (std::exchange(statistics_, statistics) == statistics) return;
    setAccessibleName(tr("Histogram") + ": " + statistics.simplified());
    update();
}

QString HistogramView::share(uint32_t pixels) const {
    if (pixels == 0) return {};
    const double percent =
        100.0 * pixels / std::accumulate(histogram_.counts[0].begin(), histogram_.counts[0].end(), 0.0);
    return (percent < 0.1 ? tr("<%1%") : tr("%1%")).arg(locale().toString(std::max(percent, 0.1), 'f', 1));
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
    const QRectF well = QRectF(rect()).adjusted(6, 0, -6, -16);
    const QRectF area = well.adjusted(0, 17, 0, 0);
    QPainter painter(this);
    painter.fillRect(well, theme::well);

    draw_histogram(painter, histogram_, area);
    painter.setRenderHint(QPainter::Antialiasing);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    painter.setFont(small);
    painter.setPen(theme::muted);
    painter.drawText(QRectF(well.bottomLeft(), QSizeF(well.width(), 16)), Qt::AlignCenter, statistics_);
    draw_clipping_mark(painter, well.topLeft() + QPointF(4, 9), 1, share(histogram_.clipped_low));
    draw_clipping_mark(painter, well.topRight() + QPointF(-4, 9), -1, share(histogram_.clipped_high));
}

}  // namespace warpshop
