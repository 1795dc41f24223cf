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
    drawing.box({bars_left + 190, 35, 2, 14}, ink_color);
    drawing.text({bars_left + 198, 46}, "target", 12);
}

}  // namespace

QByteArray chart_svg(const std::vector<Row>& rows, const QString& device) {
    double most = 2;
    for (const Row& row : rows) most = std::max({most, row.figure, row.target, row.peer.value_or(0)});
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
        drawing.box({x_of(row.target) - 1, top, 2, 14}, ink_color);
        drawing.text({x_of(std::max(row.figure, row.target)) + 5, top + 11},
                     row.fault.isEmpty() ? figure_text(row.figure) : "failed", 11);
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
