#pragma once

#include <QWidget>

#include "app/render/survey.h"

namespace warpshop {

/// The histogram of a step's input, with a line at each of the step's levels.
class LevelsPlot : public QWidget {
    Q_OBJECT

public:
    explicit LevelsPlot(const Filter& filter);

    void show_survey(const Survey& survey);
    void show_step(const Step& step);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Survey survey_;
    std::vector<double> levels_;
};

}  // namespace warpshop
