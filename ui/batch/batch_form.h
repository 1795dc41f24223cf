#pragma once

#include <QWidget>

#include "app/batch/batch.h"
#include "app/recipe/recipe.h"

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace warpshop {

class PresetPanel;

/// What a batch does to each picture, and where it puts the result.
class BatchForm : public QWidget {
    Q_OBJECT

public:
    /// `start` holds the open picture's steps and the settings to start from.
    explicit BatchForm(BatchRequest start, QWidget* parent = nullptr);

    /// With no inputs: one for each ticked export preset, whose changes it stores. Throws Error.
    std::vector<BatchRequest> start_requests();
    /// With the custom values, ticked or not. Throws UsageError.
    BatchRequest request() const;

signals:
    void failed(const QString& message);

private:
    void offer_steps(const QString& name, std::optional<Recipe> recipe);
    void follow_steps();
    void choose_recipe();
    void choose_folder();
    BatchRequest plain_request() const;

    BatchRequest start_;
    /// In the order of `steps_`; nothing stands for each picture's own edits.
    std::vector<std::optional<Recipe>> offered_;
    QComboBox* steps_;
    QComboBox* own_edits_;
    QLineEdit* folder_;
    QCheckBox* overwrite_;
    PresetPanel* presets_;
};

}  // namespace warpshop
