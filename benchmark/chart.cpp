#include "benchmark/chart.h"

#include <QRectF>
#include <QXmlStreamWriter>
#include <cmath>

#include "app/timing/wording.h"

namespace warpshop {
namespace {

constexpr int chart_width = 900;
constexpr int bars_left = 330;
constexpr int bars_width = 520;
constexpr int rows_top = 76;
constexpr int row_height = 28;
/// The scale starts below one copy, so that a kernel as fast as the copy has a bar.
constexpr double scale_start = 0.5;
constexpr auto tuned_color = "#d98a1c";
constexpr auto peer_color = "#9aa5b1";
constexpr auto ink_color = "#222222";

struct Pen {
    const char* color;
    const char* dashes;
};

/// The colour tells the depth, and the dashes tell gray and alpha.
Pen pen_of(const QString& kind) {
    return {kind.contains("16")   ? "#2b6cb0"
            : kind.contains("32") ? "#2f855a"
                                  : tuned_color,
            kind.contains("gray")    ? "2 3"
            : kind.contains("alpha") ? "8 4"
                                     : "none"};
}

class Drawing {
public:
    Drawing(QByteArray& file, int height) : xml_(&file) {
        xml_.setAutoFormatting(true);
        xml_.writeStartElement("svg");
        xml_.writeAttribute("xmlns", "http://www.w3.org/2000/svg");
        xml_.writeAttribute("viewBox", QStringLiteral("0 0 %1 %2").arg(chart_width).arg(height));
        xml_.writeAttribute("font-family", "sans-serif");
        box(QRectF(0, 0, chart_width, height), "#ffffff");
    }

    void box(const QRectF& area, const char* color) {
        xml_.writeEmptyElement("rect");
        place(area.topLeft(), color);
        xml_.writeAttribute("width", QString::number(area.width(), 'f', 1));
        xml_.writeAttribute("height", QString::number(area.height(), 'f', 1));
    }

    void text(QPointF baseline, const QString& words, int size, const char* anchor = "start") {
        xml_.writeStartElement("text");
        place(baseline, ink_color);
        xml_.writeAttribute("font-size", QString::number(size));
        xml_.writeAttribute("text-anchor", anchor);
        xml_.writeCharacters(words);
        xml_.writeEndElement();
    }

    void line(const QPolygonF& points, const Pen& pen) {
        QStringList pairs;
        for (const QPointF point : points)
            pairs << QString("%1,%2").arg(point.x(), 0, 'f', 1).arg(point.y(), 0, 'f', 1);
        xml_.writeEmptyElement("polyline");
        xml_.writeAttribute("points", pairs.join(' '));
        xml_.writeAttribute("fill", "none");
        xml_.writeAttribute("stroke", pen.color);
        xml_.writeAttribute("stroke-width", "2");
        xml_.writeAttribute("stroke-dasharray", pen.dashes);
    }

    void finish() { xml_.writeEndDocument(); }

private:
    void place(QPointF point, const char* color) {
        xml_.writeAttribute("x", QString::number(point.x(), 'f', 1));
        xml_.writeAttribute("y", QString::number(point.y(), 'f', 1));
        xml_.writeAttribute("fill", color);
    }

    QXmlStreamWriter xml_;
};

void draw_legend(Drawing& drawing, const QString& device) {
    drawing.text({16, 24}, "Time in device copies at 8192 × 8192 on " + device + "; shorter is faster", 15);
    drawing.box({bars_left, 37, 18, 10}, tuned_color);
    drawing.text({bars_left + 24, 46}, "Warpshop", 12);
    drawing.box({bars_left + 110, 37, 18, 10}, peer_color);
    drawing.text({bars_left + 134, 46}, "NPP", 12);
}

void draw_panel(Drawing& drawing, const QRectF& area, const QString& parameter, const Curves::mapped_type& lines) {
    QRectF bounds(1, 1, 1, 10);
    for (const auto& [kind, points] : lines) bounds |= points.boundingRect();
    const auto place = [&](QPointF point) {
        return QPointF(area.left() + area.width() * std::log(point.x()) / std::log(bounds.right()),
                       area.bottom() - area.height() * std::log(point.y()) / std::log(bounds.bottom()));
    };
    for (const int tick : {1, 2, 3, 5, 7, 10, 20, 50, 100, 200, 500, 1000}) {
        const QPointF at = place(QPointF(tick, tick));
        if (tick <= bounds.right()) drawing.text({at.x(), area.bottom() + 15}, QString::number(tick), 11, "middle");
        if (tick > bounds.bottom()) continue;
        drawing.box({area.left(), at.y(), area.width(), 1}, "#e6e6e6");
        drawing.text({area.left() - 6, at.y() + 4}, QString::number(tick), 11, "end");
    }
    drawing.text({area.center().x(), area.bottom() + 32}, parameter, 13, "middle");
    for (auto [kind, points] : lines) {
        std::ranges::transform(points, points.begin(), place);
        drawing.line(points, pen_of(kind));
    }
}

}  // namespace

QByteArray curves_svg(const Curves& curves, const QString& device) {
    constexpr QSizeF cell(chart_width / 2.0, 260);
    QByteArray file;
    Drawing drawing(file, rows_top + static_cast<int>(cell.height()) * static_cast<int>((curves.size() + 1) / 2));
    drawing.text({16, 24}, "Time in device copies at 6000 × 4000 on " + device + "; lower is faster", 15);
    double left = 16;
    for (const char* kind : {"rgba8", "rgba16", "rgba32f", "with alpha", "gray"}) {
        drawing.line(QList<QPointF>{{left, 43}, {left + 28, 43}}, pen_of(kind));
        drawing.text({left + 34, 47}, kind, 12);
        left += 120;
    }
    int index = 0;
    for (const auto& [parameter, lines] : curves) {
        const auto [row, column] = std::div(index++, 2);
        const QRectF area(QPointF(column * cell.width(), rows_top + row * cell.height()), cell);
        draw_panel(drawing, area.adjusted(44, 0, -24, -56), parameter, lines);
    }
    drawing.finish();
    return file;
}

QByteArray chart_svg(const std::vector<Row>& rows, const QString& device) {
    double most = 2;
    for (const Row& row : rows) most = std::max({most, row.figure, row.peer.value_or(0)});
    const auto x_of = [most](double copies) {
        return bars_left + bars_width * std::log(std::max(copies / scale_start, 1.0)) / std::log(most / scale_start);
    };
    const int rows_height = row_height * static_cast<int>(rows.size());
    QByteArray file;
    Drawing drawing(file, rows_top + rows_height + 10);
    draw_legend(drawing, device);
    for (const int tick : {1, 2, 5, 10, 20, 50, 100, 200, 500}) {
        if (tick > most) break;
        drawing.box(QRectF(x_of(tick), rows_top - 4, 1, rows_height + 4), tick == 1 ? peer_color : "#e6e6e6");
        drawing.text({x_of(tick), rows_top - 8}, tick == 1 ? "copy" : QString::number(tick), 11, "middle");
    }
    double top = rows_top;
    for (const Row& row : rows) {
        drawing.text({bars_left - 8, top + 15}, row.name, 12, "end");
        if (row.fault.isEmpty()) drawing.box({bars_left, top + 1, x_of(row.figure) - bars_left, 12}, tuned_color);
        drawing.text({x_of(row.figure) + 5, top + 11}, row.fault.isEmpty() ? figure_text(row.figure) : "failed", 11);
        if (row.peer) {
            drawing.box({bars_left, top + 14, x_of(*row.peer) - bars_left, 9}, peer_color);
            drawing.text({x_of(*row.peer) + 5, top + 23}, figure_text(*row.peer), 10);
        }
        top += row_height;
    }
    drawing.finish();
    return file;
}

}  // namespace warpshop
