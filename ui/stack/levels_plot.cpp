#include "ui/stack/levels_plot.h"

#include <QPainter>

#include "ui/stack/value_editor.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/histogram_view.h"
#include "ui/widgets/theme.h"

namespace warpshop {

LevelsPlot::LevelsPlot(const Filter& filter) {
    setFixedHeight(56);
    describe(this, control_name(filter, tr("Histogram").toStdString()),
             tr("The tones that this step is given, over the sliders' range"));
}

void LevelsPlot::show_survey(const Survey& survey) {
    survey_ = survey;
    update();
}

void LevelsPlot::show_step(const Step& step) {
    levels_.clear();
    for (const Parameter& parameter : step.filter->parameters) {
        if (parameter.is_level) levels_.push_back(step.number(parameter.id));
    }
    update();
}

void LevelsPlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme::well);
    draw_histogram(painter, survey_.over_span, rect());
    painter.setPen(theme::accent);
    const auto [low, high] = survey_.span;
    for (const double level : levels_) {
        const double x = std::clamp((level - low) / (high - low), 0.0, 1.0) * (width() - 1);
        painter.drawLine(QLineF(x, 0, x, height()));
    }
}

}  // namespace warpshop
