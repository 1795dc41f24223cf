#include "ui/dialogs/save_options_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

#include "app/files/color.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

QLabel* add_warning(QFormLayout* form, const QString& text) {
    QLabel* label = plain_label(text, "problem");
    label->setWordWrap(true);
    label->setFixedWidth(label->fontMetrics().averageCharWidth() * 60);
    form->addRow(label);
    return label;
}

}  // namespace

SaveOptionsDialog::SaveOptionsDialog(const QString& path, const ImageInfo& result, const Metadata& metadata,
                                     const SaveOptions& options, Replacing replacing, QWidget* parent)
    : QDialog(parent),
      quality_(new QSpinBox(this)),
      lossless_(new QCheckBox(tr("&Lossless"), this)),
      srgb_(new QCheckBox(tr("Convert to sR&GB"), this)),
      strip_(new QComboBox(this)) {
    const FileFormat format = format_for_saving(path);
    const QString name = QFileInfo(path).fileName();
    setWindowTitle(tr("Save as %1").arg(file_format_name(format)));

    quality_->setRange(1, 100);
    quality_->setValue(options.quality);
    lossless_->setChecked(options.lossless);
    srgb_->setChecked(options.srgb);
    strip_->addItems({tr("Keep all"), tr("Remove the location"), tr("Remove all")});
    strip_->setCurrentIndex(static_cast<int>(options.strip));
    describe(quality_, tr("Quality"), tr("From 1 to 100. Higher keeps more detail, in a larger file."));
    describe(lossless_, tr("Lossless"), tr("Keep every visible pixel exactly"));
    describe(srgb_, tr("Convert to sRGB"), tr("For the web, and for programs that ignore colour profiles"));
    describe(strip_, tr("Metadata"),
             tr("What to leave out of the EXIF, XMP and IPTC. The colour profile always stays."));

    auto* form = new QFormLayout(this);
    form->setSizeConstraint(QLayout::SetFixedSize);
    form->setContentsMargins(18, 16, 18, 14);
    form->setSpacing(10);
    form->addRow(tr("File"), plain_label(fontMetrics().elidedText(name, Qt::ElideMiddle, 340)));
    form->addRow(
        tr("Picture"),
        plain_label(tr("%1 × %2, %3").arg(result.width).arg(result.height).arg(profile_name(metadata.profile))));
    form->addRow(tr("&Quality"), quality_);
    form->addRow(QString(), lossless_);
    form->addRow(QString(), srgb_);
    form->addRow(tr("&Metadata"), strip_);
    form->setRowVisible(quality_, format == FileFormat::jpeg || format == FileFormat::webp);
    form->setRowVisible(lossless_, format == FileFormat::webp);
    QLabel* losses = add_warning(form, {});
    if (replacing == Replacing::another_file)
        add_warning(form, tr("A file of this name exists, and will be replaced."));
    if (replacing == Replacing::the_source) {
        add_warning(form, tr("This replaces the picture that you opened. The result becomes the new original, "
                             "and the steps and their history are cleared."));
    }

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    if (replacing != Replacing::nothing) buttons->button(QDialogButtonBox::Save)->setText(tr("&Replace"));
    buttons->button(replacing == Replacing::nothing ? QDialogButtonBox::Save : QDialogButtonBox::Cancel)
        ->setDefault(true);

    const auto refresh = [=, this] {
        quality_->setEnabled(format != FileFormat::webp || !lossless_->isChecked());
        losses->setText(save_losses(path, result, metadata, this->options()).join('\n'));
        form->setRowVisible(losses, !losses->text().isEmpty());
    };
    connect(lossless_, &QCheckBox::toggled, this, refresh);
    connect(srgb_, &QCheckBox::toggled, this, refresh);
    connect(strip_, &QComboBox::currentIndexChanged, this, refresh);
    refresh();
}

SaveOptions SaveOptionsDialog::options() const {
    return {.quality = quality_->value(),
            .lossless = lossless_->isChecked(),
            .srgb = srgb_->isChecked(),
            .strip = static_cast<Strip>(strip_->currentIndex())};
}

}  // namespace warpshop
