#pragma once

#include <QObject>

#include "app/render/frame.h"

class QComboBox;
class QLabel;
class QSpinBox;

namespace warpshop {

class FieldGrid;

/// The rows of a step that choose its variant, launch shape and constants, open its source, and start a new one.
class VariantEditor : public QObject {
    Q_OBJECT

public:
    VariantEditor(const Filter& filter, FieldGrid* form);

    void show_step(const Step& step, const RenderStatus& status, bool shows_auto);

signals:
    /// Of `variant`, `threads`, `blocks` or a constant.
    void edited(const std::string& id, const warpshop::Value& value);
    void code_wanted(const std::string& variant);
    void new_variant_wanted();

private:
    QSpinBox* add_count(const char* id, const QString& label, const QString& tip, int most, int step);
    void add_constant(const std::string& id);
    void show_constants(const Step& step);
    void list_variants(const RenderStatus& status);

    const Filter& filter_;
    FieldGrid* form_;
    QComboBox* chooser_;
    QWidget* row_;
    QLabel* sentence_;
    QSpinBox* threads_ = nullptr;
    QSpinBox* blocks_ = nullptr;
    std::map<std::string, QComboBox*> constants_;
    /// What the step runs as.
    const Variant* variant_ = nullptr;
    RenderStatus status_;
};

}  // namespace warpshop
