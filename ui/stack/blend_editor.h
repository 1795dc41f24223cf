#pragma once

#include <QWidget>

#include "gpu/core/filter.h"

class QComboBox;

namespace warpshop {

class FieldGrid;
class Document;
class ValueEditor;

/// The controls of a step's opacity, blend mode and light, and of one shape of its mask at a time.
class BlendEditor : public QWidget {
    Q_OBJECT

public:
    enum class Rows { all, opacity_and_mask };

    BlendEditor(Document& document, const Filter& filter, Rows rows = Rows::all);

    /// Of the step at this place in the stack.
    void show_step(int index);

signals:
    void refused(const QString& cause);

private:
    ValueEditor* add_row(const Parameter& parameter);
    void add_shape_rows();
    void show_shapes(const Mask& mask);
    void set_shape_value(const std::string& id, const Value& value);
    void attempt(const std::function<void()>& edit);

    Document& document_;
    const Filter& filter_;
    const std::vector<Parameter> settings_;
    int index_ = 0;
    FieldGrid* form_;
    std::vector<ValueEditor*> setting_editors_;
    std::vector<ValueEditor*> shape_editors_;
    QWidget* shape_row_ = nullptr;
    QComboBox* shapes_ = nullptr;
};

}  // namespace warpshop
