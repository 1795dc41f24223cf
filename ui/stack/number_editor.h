#pragma once

#include "app/document/parameter_scale.h"
#include "ui/stack/value_editor.h"

class QKeyEvent;
class QMouseEvent;
class QSlider;

namespace warpshop {

class NumberBox;

/// A slider and a spin box. A double click or Delete on the slider resets it, and Shift makes a drag finer.
class NumberEditor : public ValueEditor {
    Q_OBJECT

public:
    NumberEditor(const Filter& filter, const Parameter& parameter);

    void show_value(const Value& value, const std::optional<ImageInfo>& input) override;
    void show_survey(const Survey& survey) override;
    void show_automatic_length(int pixels) override;
    /// With a track in these colours, and a narrow box, so that the slider is long.
    void show_as_photo_slider(const QList<QColor>& track);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool handle_slider_event(QEvent* event);
    bool handle_slider_key(const QKeyEvent& key);
    bool drag_finely(const QMouseEvent& move);

    const Parameter& parameter_;
    ParameterScale scale_;
    bool is_even_ = false;
    double value_ = 0;
    std::optional<ImageInfo> input_;
    ValueRange span_;
    double pointer_x_ = 0;
    /// Once Shift has been held in a drag, the handle no longer lies under the pointer.
    std::optional<double> fine_travel_;
    QSlider* slider_;
    NumberBox* box_;
};

}  // namespace warpshop
