#pragma once

#include <QWidget>
#include <optional>

#include "gpu/core/filter.h"

class QLabel;

namespace warpshop {

struct Survey;

/// The control of one parameter. It reports what the user asks for, and shows what it is told.
class ValueEditor : public QWidget {
    Q_OBJECT

public:
    /// Emits nothing.
    virtual void show_value(const Value& value, const std::optional<ImageInfo>& input) = 0;

    /// How the values of the step's input are spread, for the editors of tones.
    virtual void show_survey(const Survey& /*survey*/) {}
    /// The size that a length of 0 comes to.
    virtual void show_automatic_length(int /*pixels*/) {}

signals:
    void edited(const warpshop::Value& value);
    void drag_began();
    void drag_ended();
};

/// Chosen by the parameter's type. Its accessible name is the filter's label and the parameter's.
ValueEditor* make_value_editor(const Filter& filter, const Parameter& parameter);
/// All are of one least width, so that the controls of all steps line up.
QLabel* parameter_label(const QString& text);
/// As `Box Blur: radius 3 px`, leaving out defaults.
QString describe_step(const Step& step);

QString control_name(const Filter& filter, const std::string& label);

}  // namespace warpshop
