#include "ui/lab/plot.h"

#include <qcustomplot.h>

#include <QBuffer>
#include <QPdfWriter>
#include <array>

#include "gpu/core/error.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

/// Ticks are round numbers, so they take no trailing zeros.
QString tick_label(double milliseconds, const QLocale& locale) {
    const auto number = [&](double value) { return locale.toString(value, 'g', 4); };
    if (milliseconds <= 0) return number(0);
    if (milliseconds > 999.99) return QCoreApplication::translate("Plot", "%1 s").arg(number(milliseconds / 1000));
    if (milliseconds > 0.99999) return QCoreApplication::translate("Plot", "%1 ms").arg(number(milliseconds));
    return QCoreApplication::translate("Plot", "%1 µs").arg(number(milliseconds * 1000));
}

class TimeTicker : public QCPAxisTicker {
    QString getTickLabel(double tick, const QLocale& locale, QChar /*format*/, int /*precision*/) override {
        return tick_label(tick, locale);
    }
};

/// QCPAxisTickerLog crowds a short range with linear ticks.
class DecadeTicker final : public TimeTicker {
    QVector<double> createTickVector(double /*step*/, const QCPRange& range) override {
        constexpr int most_ticks = 6;
        const int first = qFloor(std::log10(range.lower));
        const int last = qCeil(std::log10(range.upper));
        const int stride = 1 + (last - first - 1) / most_ticks;
        QVector<double> ticks;
        for (int exponent = first; exponent <= last; exponent += stride) ticks << std::pow(10, exponent);
        return ticks;
    }
};

/// In at most two lines.
QString wrapped(const QString& text, const QFont& font, int width) {
    const QFontMetrics metrics(font);
    qsizetype end = text.size();
    while (end > 0 && metrics.horizontalAdvance(text.left(end)) > width) end = text.lastIndexOf(' ', end - 1);
    if (end <= 0 || end == text.size()) return metrics.elidedText(text, Qt::ElideRight, width);
    return text.left(end) + '\n' + metrics.elidedText(text.mid(end).trimmed(), Qt::ElideRight, width);
}

void style_axis(QCPAxis& axis, const QFont& font) {
    axis.setBasePen(QPen(theme::line));
    axis.setTickPen(QPen(theme::line));
    axis.setSubTicks(false);
    axis.setTickLength(0, 2);
    axis.setTickLabelColor(theme::muted);
    axis.setTickLabelFont(font);
    axis.setTickLabelPadding(2);
    axis.setLabelColor(theme::muted);
    axis.setLabelFont(font);
    axis.setLabelPadding(0);
    axis.setPadding(2);
    axis.grid()->setPen(QPen(theme::raised));
    axis.grid()->setZeroLinePen(Qt::NoPen);
}

}  // namespace

QColor series_color(size_t index) {
    constexpr std::array<QRgb, 8> colors = {0xb8b8b8, 0x62b0e8, 0xe8a84c, 0x4cc0a0,
                                            0xd890c0, 0xe0d860, 0x9088f0, 0x90c060};
    return {colors.at(index % colors.size())};
}

Plot::Plot(QWidget* parent)
    : QWidget(parent),
      plot_(new QCustomPlot(this)),
      headline_(new QCPTextElement(plot_)),
      detail_(new QCPTextElement(plot_)),
      body_(new QCPLayoutGrid) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(plot_);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    plot_->setMinimumSize(160, 110);
    plot_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->setLocale(locale());
    plot_->setBackground(theme::well);

    QFont small = font();
    small.setPixelSize(11);
    QFont bold = font();
    bold.setPixelSize(12);
    bold.setBold(true);
    plot_->setFont(small);
    headline_->setFont(bold);
    detail_->setFont(small);
    detail_->setTextColor(theme::muted);

    QCPAxisRect* axes = plot_->axisRect();
    axes->setMinimumMargins({8, 4, 8, 4});
    axes->setMinimumSize(40, 20);
    for (QCPAxis* axis : axes->axes()) style_axis(*axis, small);
    QCPLayoutGrid& grid = *plot_->plotLayout();
    grid.take(axes);
    grid.setRowSpacing(0);
    grid.addElement(0, 0, headline_);
    grid.addElement(1, 0, detail_);
    grid.addElement(2, 0, body_);
    body_->addElement(0, 0, axes);
    for (QCPTextElement* text : {headline_, detail_}) {
        text->setTextFlags(Qt::AlignLeft | Qt::AlignVCenter);
        text->setMargins({8, text == headline_ ? 4 : 0, 8, 1});
        // A long text does not widen the plot.
        text->setMinimumSize(1, 0);
    }
}

void Plot::set_heading(const QString& headline, const QString& detail, Tone tone) {
    heading_ = {headline, detail};
    headline_->setTextColor(tone == Tone::problem ? theme::problem : theme::text);
    setAccessibleDescription(headline + ' ' + detail);
    wrap_heading();
}

void Plot::wrap_heading() {
    constexpr int margins = 20;
    headline_->setText(wrapped(headline(), headline_->font(), width() - margins));
    detail_->setText(wrapped(detail(), detail_->font(), width() - margins));
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Plot::resizeEvent(QResizeEvent* /*event*/) { wrap_heading(); }

void Plot::set_logarithmic(bool logarithmic) {
    logarithmic_ = logarithmic;
    rebuild();
}

void Plot::finish(bool has_data) {
    body_->setVisible(has_data);
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Plot::fit_time_axis(QCPAxis& axis, double least, double most) const {
    constexpr double shortest = 1e-4;
    most = std::max(most, shortest);
    if (logarithmic_) {
        axis.setTicker(QSharedPointer<DecadeTicker>::create());
        axis.setScaleType(QCPAxis::stLogarithmic);
        // From a power of ten and past the next, so that there are two ticks to read the scale from.
        const double start = std::pow(10, std::floor(std::log10(std::clamp(least, shortest, most) / 1.2)));
        axis.setRange(start * 0.99, std::max(most * 1.3, start * 12));
    } else {
        axis.setTicker(QSharedPointer<TimeTicker>::create());
        axis.ticker()->setTickCount(3);
        axis.setScaleType(QCPAxis::stLinear);
        axis.setRange(0, most * 1.08);
    }
}

QByteArray Plot::exported(PlotFormat format) const {
    const QSize size = plot_->size().expandedTo({1200, 360});
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    bool is_drawn = false;
    if (format == PlotFormat::png) {
        is_drawn = plot_->toPixmap(size.width(), size.height(), 2).save(&file, "PNG");
    } else {
        constexpr int points_an_inch = 72;
        QPdfWriter writer(&file);
        writer.setTitle(headline());
        writer.setResolution(points_an_inch);
        writer.setPageSize(QPageSize(size, {}, QPageSize::ExactMatch));
        writer.setPageMargins({});
        QCPPainter painter(&writer);
        painter.setMode(QCPPainter::pmVectorized);
        plot_->toPainter(&painter, size.width(), size.height());
        is_drawn = painter.end();
    }
    // Drawing at another size has moved the layout that the pointer is tested against.
    plot_->replot();
    if (!is_drawn) throw Error(QCoreApplication::translate("Plot", "The plot could not be drawn.").toStdString());
    return file.data();
}

}  // namespace warpshop
