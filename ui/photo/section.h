#pragma once

#include <QWidget>
#include <deque>

#include "app/document/photo_steps.h"
#include "ui/workspace/workspace.h"

class QHBoxLayout;
class QToolButton;

namespace warpshop {

class FieldGrid;
class ValueEditor;

/// A number of a filter, as photographers know it.
struct Slider {
    QString label;
    std::string filter;
    std::string parameter;
    /// As it is shown.
    double least = -100;
    double most = 100;
    /// What one shown unit is to the filter, and the filter's value at a shown 0.
    double unit = 0.01;
    double origin = 0;
    /// From left to right. With none the track is gray.
    QList<QColor> track = {};
};

/// A heading of the Photo panel, and the controls that fold away under it. They edit the steps of the whole picture, or
/// those of the selected group.
class Section : public QWidget {
    Q_OBJECT

public:
    enum class Scope { picture, group };

    Section(const Workspace& workspace, const QString& title, Scope scope = Scope::picture);

    ValueEditor* add(const Slider& slider);
    /// With the control that its card has.
    ValueEditor* add(const QString& label, const std::string& filter, const std::string& parameter);
    /// For a number that is not simply a parameter. `set` is given the entry for the history too.
    ValueEditor* add(const Slider& slider, const std::function<double()>& get,
                     const std::function<void(double value, const QString& description)>& set);
    void add_row(QWidget* widget);
    void add_to_heading(QWidget* widget);
    void add_section(Section* part);
    void set_row_visible(QWidget* editor, bool visible);

    /// `show` is called whenever the steps may have changed.
    void on_refresh(const std::function<void()>& show) { refreshers_.push_back(show); }
    void refresh() const;
    void set_unfolded(bool unfolded);
    /// For a value that is edited by a control of the caller's own.
    void resets_also(const std::string& filter, const std::string& parameter) {
        values_.emplace_back(filter, parameter);
    }
    /// In place of resetting its values. Null takes the button away.
    void set_reset(const std::function<void()>& reset);

    /// The steps that its controls look at.
    std::span<const Step> steps() const;
    /// A refusal becomes a notice.
    void set(const std::string& filter, const NamedValues& values, const QString& description);

private:
    ValueEditor* add_editor(const Parameter& parameter);
    void reset_values();
    void reset_in(std::vector<Step>& steps) const;
    int group() const;

    Workspace workspace_;
    Scope scope_;
    /// The editors take their names from this, and refer to the declarations.
    Filter naming_;
    std::deque<Parameter> declarations_;
    /// A curve's editor draws what this does.
    FilterPointer curves_;
    QHBoxLayout* header_;
    QToolButton* heading_;
    QToolButton* reset_button_;
    QWidget* body_;
    FieldGrid* form_;
    std::function<void()> reset_;
    std::vector<std::function<void()>> refreshers_;
    std::vector<std::pair<std::string, std::string>> values_;
    std::vector<const Section*> parts_;
};

}  // namespace warpshop
