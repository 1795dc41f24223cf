#pragma once

#include <QDialog>

#include "app/files/save.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QSpinBox;

namespace warpshop {

enum class Replacing { nothing, another_file, the_source };

/// The last word before a picture is written: the format's options, what it cannot keep, and what it replaces.
class SaveOptionsDialog : public QDialog {
    Q_OBJECT

public:
    /// Throws UsageError for an extension that cannot be saved.
    SaveOptionsDialog(const QString& path, const ImageInfo& result, const Metadata& metadata,
                      const SaveOptions& options, Replacing replacing, QWidget* parent);

    SaveOptions options() const;

private:
    QSpinBox* quality_;
    QCheckBox* lossless_;
    QCheckBox* srgb_;
    QComboBox* strip_;
};

}  // namespace warpshop
