#pragma once

#include <QFrame>

#include "app/render/frame.h"

class QCheckBox;
class QLabel;
class QToolButton;

namespace warpshop {

class FieldGrid;
class BlendEditor;
class Document;
class InputSurvey;
class LevelsPlot;
class ValueEditor;
class VariantEditor;

/// One step of the stack: a header, and controls made from the filter's declaration when it is first unfolded.
class StepCard : public QFrame {
    Q_OBJECT

public:
    StepCard(Document& document, const Step& step);

    /// Takes this place in the stack. `input` is what the step is given.
    void show_step(int index, const std::optional<ImageInfo>& input, const RenderStatus& status);
    const Step& step() const { return step_; }
    int index() const { return index_; }
    void set_selected(bool selected);
    void set_unfolded(bool unfolded);
    /// A step that names a variant shows it all the same.
    void set_showing_variants(bool showing);
    void focus_first_control();

signals:
    void refused(const QString& cause);
    void controls_made();
    void code_wanted(const warpshop::FilterPointer& filter, const std::string& variant);
    /// For this step, which is then the selected one.
    void new_variant_wanted();
    /// The header is dragged, and then let go, at this height in the parent.
    void dragged(int y);
    void dropped(int y);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void make_controls();
    void add_survey(FieldGrid* form);
    void add_auto_levels(FieldGrid* form);
    void follow_input();
    void show_automatic_size();
    void refresh();
    void show_blending();
    void set_value(const std::string& id, const Value& value);
    void reset();

    Document& document_;
    /// -1 until it has a place.
    int index_ = -1;
    Step step_;
    std::optional<ImageInfo> input_;
    RenderStatus status_;

    QCheckBox* title_;
    QLabel* summary_;
    QToolButton* blend_button_;
    QToolButton* fold_;
    QWidget* body_ = nullptr;
    std::vector<ValueEditor*> editors_;
    VariantEditor* variant_ = nullptr;
    bool shows_variants_ = true;
    InputSurvey* survey_ = nullptr;
    QLabel* members_ = nullptr;
    LevelsPlot* plot_ = nullptr;
    BlendEditor* blending_ = nullptr;
    int press_y_ = 0;
    bool moving_ = false;
};

}  // namespace warpshop
