#pragma once

#include "app/document/parameter_scale.h"
#include "ui/stack/value_editor.h"

class QDoubleSpinBox;
class QKeyEvent;
class QSlider;

namespace warpshop {

/// A slider and a spin box. A double click or Delete on the slider resets it.
class NumberEditor : public ValueEditor {
    Q_OBJECT

public:
    NumberEditor(const Filter& filter, const Parameter& parameter);

    void show_value(const Value& value, const std::optional<ImageInfo>& input) override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool handle_slider_event(QEvent* event);
    bool handle_slider_key(const QKeyEvent& key);

    const Parameter& parameter_;
    ParameterScale scale_;
    double value_ = 0;
    QSlider* slider_;
    QDoubleSpinBox* box_;
};

}  // namespace warpshop
