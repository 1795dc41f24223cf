#pragma once

#include <QWidget>
#include <array>

class QCPAxis;
class QCPLayoutGrid;
class QCPTextElement;
class QCustomPlot;

namespace warpshop {

enum class PlotFormat { png, pdf };

/// Colours that stay apart on the dark theme, and for most kinds of colour blindness.
QColor series_color(size_t index);

/// A themed QCustomPlot of times, under a heading. The heading is part of it, so that an export explains itself.
class Plot : public QWidget {
public:
    enum class Tone { normal, problem };

    void set_heading(const QString& headline, const QString& detail = {}, Tone tone = Tone::normal);
    const QString& headline() const { return heading_[0]; }
    const QString& detail() const { return heading_[1]; }
    void set_logarithmic(bool logarithmic);
    /// The bytes of a file, at least as large as a page's figure.
    QByteArray exported(PlotFormat format) const;

protected:
    explicit Plot(QWidget* parent);

    void resizeEvent(QResizeEvent* event) override;
    /// Builds the graphs from the data, and ends with finish().
    virtual void rebuild() = 0;
    /// Without data only the heading shows.
    void finish(bool has_data);
    /// Labels the axis with times, and fits it to these, in milliseconds.
    void fit_time_axis(QCPAxis& axis, double least, double most) const;

    QCustomPlot& plot() const { return *plot_; }
    /// The row under the heading; the axes are its first cell.
    QCPLayoutGrid& body() const { return *body_; }

private:
    void wrap_heading();

    std::array<QString, 2> heading_;
    QCustomPlot* plot_;
    QCPTextElement* headline_;
    QCPTextElement* detail_;
    QCPLayoutGrid* body_;
    bool logarithmic_ = false;
};

}  // namespace warpshop
