#pragma once

#include <QObject>

#include "app/render/frame.h"

class QComboBox;
class QLabel;
class QSpinBox;

namespace warpshop {

class FieldGrid;

/// The rows of a step that choose its variant and launch shape, open its source, and start a new one.
class VariantEditor : public QObject {
    Q_OBJECT

public:
    VariantEditor(const Filter& filter, FieldGrid* form);

    void show_step(const Step& step, const RenderStatus& status, bool shows_auto);

signals:
    /// Of `variant`, `threads` or `blocks`.
    void edited(const std::string& id, const warpshop::Value& value);
    void code_wanted(const std::string& variant);
    void new_variant_wanted();

private:
    QSpinBox* add_count(const char* id, const QString& label, const QString& tip, int most, int step);
    void list_variants(const RenderStatus& status);

    const Filter& filter_;
    FieldGrid* form_;
    QComboBox* chooser_;
    QWidget* row_;
    QLabel* sentence_;
    QSpinBox* threads_ = nullptr;
    QSpinBox* blocks_ = nullptr;
    /// What the step runs as.
    const Variant* variant_ = nullptr;
    RenderStatus status_;
};

}  // namespace warpshop
