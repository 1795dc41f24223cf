#include "ui/lab/bar_plot.h"

#include <qcustomplot.h>

#include <QToolTip>
#include <numeric>

#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

constexpr double tallest_row = 34;

/// The figures beside the bars. Row `i` stands at coordinate `i` of the vertical axis.
class FigureColumns final : public QCPLayoutElement {
public:
    FigureColumns(QCustomPlot& plot, const BarChart& chart) : QCPLayoutElement(&plot), chart_(&chart) {}

    QSize minimumOuterSizeHint() const override {
        const std::vector<int> widths = column_widths();
        return {std::accumulate(widths.begin(), widths.end(), 0), 0};
    }

    QSize maximumOuterSizeHint() const override {
        int notes = chart_->headers.isEmpty() ? 0 : width_of(chart_->headers.back());
        for (const BarRow& row : chart_->rows) {
            notes = std::max(notes, width_of(row.note) - (row.parts.empty() ? minimumOuterSizeHint().width() : 0));
        }
        return {minimumOuterSizeHint().width() + notes + 2 * gap, QWIDGETSIZE_MAX};
    }

    /// Before the axes are drawn: few rows in a tall plot stay together at the top.
    void update(UpdatePhase phase) override {
        QCPLayoutElement::update(phase);
        if (phase != upLayout) return;
        const double rows =
            std::max(static_cast<double>(chart_->rows.size()), axis().axisRect()->height() / tallest_row);
        axis().setRange(-0.5, rows - 0.5);
    }

private:
    static constexpr int gap = 10;

    QCPAxis& axis() const { return *parentPlot()->yAxis; }
    int width_of(const QString& text) const { return QFontMetrics(parentPlot()->font()).horizontalAdvance(text); }

    std::vector<int> column_widths() const {
        std::vector<int> widths;
        for (qsizetype column = 0; column + 1 < chart_->headers.size(); ++column) {
            int width = width_of(chart_->headers[column]);
            for (const BarRow& row : chart_->rows) width = std::max(width, width_of(row.cells.value(column)));
            widths.push_back(width + gap);
        }
        return widths;
    }

    void draw(QCPPainter* painter) override {
        if (chart_->headers.isEmpty()) return;
        painter->setClipping(false);
        painter->setFont(parentPlot()->font());
        const double pitch = axis().coordToPixel(1) - axis().coordToPixel(0);
        const double line = painter->fontMetrics().height();
        const std::vector<int> widths = column_widths();
        const auto draw_row = [&](double middle, const QStringList& cells) {
            double left = rect().left();
            for (qsizetype column = 0; column < std::ssize(widths); ++column) {
                painter->drawText(QRectF(left, middle - line, widths[column], 2 * line),
                                  Qt::AlignRight | Qt::AlignVCenter, cells.value(column));
                left += widths[column];
            }
            return left + gap;
        };
        const auto draw_note = [&](double left, double middle, const QString& note, int lines) {
            const QRectF box(left, middle - line, rect().right() - left, 2 * line);
            const QFontMetrics metrics = painter->fontMetrics();
            const bool wraps = lines > 1 && metrics.horizontalAdvance(note) > box.width();
            const double room = wraps ? 1.8 * box.width() : box.width();
            painter->drawText(box, Qt::AlignLeft | Qt::AlignVCenter | (wraps ? Qt::TextWordWrap : Qt::TextSingleLine),
                              metrics.elidedText(note, Qt::ElideRight, static_cast<int>(room)));
        };
        painter->setPen(theme::muted);
        const double header = axis().axisRect()->top() - 3 - line / 2;
        draw_note(draw_row(header, chart_->headers), header, chart_->headers.back(), 1);
        for (size_t index = 0; index < chart_->rows.size(); ++index) {
            const BarRow& row = chart_->rows[index];
            const double middle = axis().coordToPixel(static_cast<double>(index));
            const bool is_problem = row.color == theme::problem;
            painter->setPen(is_problem ? theme::problem : theme::text);
            const double notes_left = draw_row(middle, row.cells);
            painter->setPen(is_problem ? theme::problem : theme::muted);
            draw_note(row.parts.empty() ? rect().left() + gap : notes_left, middle, row.note,
                      static_cast<int>(pitch / line));
        }
    }

    const BarChart* chart_;
};

}  // namespace

BarPlot::BarPlot(QWidget* parent) : Plot(parent) {
    // The scale is on top, where it shares a line with the columns' titles.
    plot().xAxis->setVisible(false);
    plot().xAxis2->setVisible(true);
    plot().xAxis2->grid()->setVisible(true);
    plot().yAxis->setRangeReversed(true);
    plot().yAxis->setTickLabelColor(theme::text);
    plot().yAxis->grid()->setVisible(false);
    auto* columns = new FigureColumns(plot(), chart_);
    columns->setLayer("axes");
    body().addElement(0, 1, columns);
    body().setColumnStretchFactor(1, 2.2);
    finish(false);
}

void BarPlot::set_chart(BarChart chart) {
    chart_ = std::move(chart);
    rebuild();
}

void BarPlot::make_room_for_rows() {
    constexpr int heading_lines = 5;
    const int line = QFontMetrics(plot().font()).height() + 2;
    setMinimumHeight(line * (heading_lines + static_cast<int>(chart_.rows.size())));
}

void BarPlot::add_bar(const BarRow& row, double position) {
    QCPBars* before = nullptr;
    for (size_t part = 0; part < row.parts.size(); ++part) {
        auto* bar = new QCPBars(plot().yAxis, plot().xAxis2);
        bar->setPen(Qt::NoPen);
        bar->setBrush(part % 2 == 0 ? row.color : row.color.darker(135));
        bar->setWidth(0.68);
        bar->setStackingGap(0);
        // A logarithmic axis has no zero to start from.
        bar->setBaseValue(1e-9);
        bar->addData(position, row.parts[part]);
        if (before != nullptr) bar->moveAbove(before);
        before = bar;
    }
    if (!row.spread) return;
    auto* whisker = new QCPItemLine(&plot());
    whisker->setPen(QPen(Qt::white));
    whisker->setHead(QCPLineEnding(QCPLineEnding::esBar, 7));
    whisker->setTail(QCPLineEnding(QCPLineEnding::esBar, 7));
    for (QCPItemPosition* end : whisker->positions()) end->setAxes(plot().xAxis2, plot().yAxis);
    whisker->start->setCoords(row.spread->first, position);
    whisker->end->setCoords(row.spread->second, position);
}

void BarPlot::rebuild() {
    plot().clearPlottables();
    plot().clearItems();
    const auto labels = QSharedPointer<QCPAxisTickerText>::create();
    double least = chart_.line.value_or(std::numeric_limits<double>::infinity());
    double most = chart_.line.value_or(0);
    double position = 0;
    for (const BarRow& row : chart_.rows) {
        labels->addTick(position, row.label);
        add_bar(row, position++);
        if (row.parts.empty()) continue;
        const double total = std::accumulate(row.parts.begin(), row.parts.end(), 0.0);
        const auto [low, high] = row.spread.value_or(std::pair(total, total));
        least = std::min(least, low);
        most = std::max(most, high);
    }
    if (chart_.line) {
        auto* line = new QCPItemStraightLine(&plot());
        line->setPen(QPen(theme::text, 1, Qt::DashLine));
        for (QCPItemPosition* point : line->positions()) point->setAxes(plot().xAxis2, plot().yAxis);
        line->point1->setCoords(*chart_.line, 0);
        line->point2->setCoords(*chart_.line, 1);
    }
    plot().yAxis->setTicker(labels);
    // The ticks are made before the layout, which may only widen this.
    plot().yAxis->setRange(-0.5, position + 0.5);
    fit_time_axis(*plot().xAxis2, least, most);
    finish(!chart_.rows.empty());
}

bool BarPlot::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return Plot::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const int row = qRound(plot().yAxis->pixelToCoord(help->pos().y()));
    const bool is_on_row = row >= 0 && row < std::ssize(chart_.rows);
    const QString text = is_on_row ? chart_.rows[row].tooltip : headline() + '\n' + detail();
    QToolTip::showText(help->globalPos(), Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal), this);
    return true;
}

}  // namespace warpshop
