#pragma once

#include <QWidget>

#include "app/batch/batch.h"
#include "app/recipe/recipe.h"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSpinBox;

namespace warpshop {

/// What a batch does to each picture, and where it puts the result.
class BatchForm : public QWidget {
    Q_OBJECT

public:
    /// `start` holds the open picture's steps and the settings to start from.
    explicit BatchForm(BatchRequest start, QWidget* parent = nullptr);

    /// With no inputs. Throws UsageError if no folder is given.
    BatchRequest request() const;

signals:
    void failed(const QString& message);

private:
    void offer_steps(const QString& name, std::optional<Recipe> recipe);
    void follow_steps();
    void choose_recipe();
    void choose_folder();
    void follow_format();

    BatchRequest start_;
    /// In the order of `steps_`; nothing stands for each picture's own edits.
    std::vector<std::optional<Recipe>> offered_;
    QComboBox* steps_;
    QComboBox* own_edits_;
    QLineEdit* folder_;
    QComboBox* format_;
    QSpinBox* long_edge_;
    QComboBox* depth_;
    QSpinBox* quality_;
    QCheckBox* lossless_;
    QComboBox* strip_;
    QCheckBox* srgb_;
    QCheckBox* overwrite_;
    QCheckBox* gpu_codec_;
};

}  // namespace warpshop
