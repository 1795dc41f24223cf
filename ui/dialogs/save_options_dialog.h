#pragma once

#include <QDialog>

#include "app/files/save.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QSpinBox;

namespace warpshop {

/// In the order of Strip.
QStringList strip_choices();

/// What a save is about to replace. The source counts even if it has been deleted, as the result takes its place.
struct Replacing {
    bool a_file = false;
    bool changed_by_another_program = false;
    bool the_source = false;
};

/// The last word before a picture is written: the format's options, what it cannot keep, and what it replaces.
class SaveOptionsDialog : public QDialog {
    Q_OBJECT

public:
    /// Throws UsageError for an extension that cannot be saved.
    SaveOptionsDialog(const QString& path, const ImageInfo& result, const Metadata& metadata,
                      const SaveOptions& options, Replacing replacing, QWidget* parent);

    SaveOptions options() const;
    /// Without what was only proposed to match the original.
    SaveOptions options_to_remember() const;

private:
    SaveOptions remembered_;
    SaveOptions proposed_;
    QSpinBox* quality_;
    QCheckBox* lossless_;
    QCheckBox* srgb_;
    QComboBox* strip_;
};

}  // namespace warpshop
