#include "ui/dialogs/save_options_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

#include "app/files/color.h"
#include "gpu/core/error.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/field_grid.h"

namespace warpshop {
namespace {

QLabel* add_warning(FieldGrid* form, const QString& text) {
    QLabel* label = plain_label(text, "problem");
    label->setWordWrap(true);
    label->setFixedWidth(label->fontMetrics().averageCharWidth() * 60);
    form->add_row(label);
    return label;
}

/// A lossless picture stays so in its own format, and the only copy of a picture should not come out worse than it was.
SaveOptions proposal(const Origin& original, const FileFormat& format, bool replaces_original, SaveOptions options) {
    options.quality = std::max(options.quality.value_or(default_quality), replaces_original ? original.quality : 0);
    options.lossless = options.lossless || (!original.lossy && (replaces_original || original.format == &format));
    return options;
}

}  // namespace

QStringList strip_choices() {
    return {QObject::tr("Keep all"), QObject::tr("Remove the location"),
            QObject::tr("Remove the location, serial numbers and owner"), QObject::tr("Remove all")};
}

SaveOptionsDialog::SaveOptionsDialog(const QString& path, const ImageInfo& result, const Metadata& metadata,
                                     const SaveOptions& options, Replacing replacing, QWidget* parent)
    : QDialog(parent),
      remembered_(options),
      proposed_(proposal(metadata.origin, format_for_saving(path), replacing.the_source, options)),
      quality_(new QSpinBox(this)),
      lossless_(new QCheckBox(tr("&Lossless"), this)),
      srgb_(new QCheckBox(tr("Convert to sR&GB"), this)),
      strip_(new QComboBox(this)) {
    const FileFormat& format = format_for_saving(path);
    const Capacity capacity = format.capacity;
    const QString name = QFileInfo(path).fileName();
    setWindowTitle(tr("Save as %1").arg(format.name));

    quality_->setRange(1, 100);
    quality_->setValue(proposed_.quality.value());
    proposed_.lossless = proposed_.lossless && capacity.lossless;
    lossless_->setChecked(proposed_.lossless);
    srgb_->setChecked(!options.profile.empty());
    strip_->addItems(strip_choices());
    strip_->setCurrentIndex(static_cast<int>(options.strip));
    describe(quality_, tr("Quality"), tr("From 1 to 100. Higher keeps more detail, in a larger file."));
    describe(lossless_, tr("Lossless"), tr("Keep every visible pixel exactly"));
    describe(srgb_, tr("Convert to sRGB"), tr("For the web, and for programs that ignore colour profiles"));
    describe(strip_, tr("Metadata"),
             tr("What to leave out of the EXIF, XMP and IPTC. The colour profile always stays."));

    auto* form = new FieldGrid(this);
    form->setSizeConstraint(QLayout::SetFixedSize);
    form->setContentsMargins(18, 16, 18, 14);
    form->setSpacing(10);
    form->add_row(tr("File"), plain_label(fontMetrics().elidedText(name, Qt::ElideMiddle, 340)));
    form->add_row(
        tr("Picture"),
        plain_label(tr("%1 × %2, %3").arg(result.width).arg(result.height).arg(profile_name(metadata.profile))));
    form->add_row(tr("&Quality"), quality_);
    form->add_row(QString(), lossless_);
    form->add_row(QString(), srgb_);
    form->add_row(tr("&Metadata"), strip_);
    form->set_row_visible(quality_, capacity.lossy);
    form->set_row_visible(lossless_, capacity.lossy && capacity.lossless);
    QLabel* losses = add_warning(form, {});
    if (replacing.changed_by_another_program) {
        add_warning(form, tr("Another program has changed this file. Its changes will be lost."));
    } else if (replacing.a_file && !replacing.the_source) {
        add_warning(form, tr("A file of this name exists, and will be replaced."));
    }
    if (replacing.the_source) {
        add_warning(form, tr("This replaces the picture that you opened. The result becomes the new original, "
                             "and the steps and their history are cleared."));
    }

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    form->add_row(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    const bool replaces = replacing.a_file || replacing.the_source;
    if (replaces) buttons->button(QDialogButtonBox::Save)->setText(tr("&Replace"));
    buttons->button(replaces ? QDialogButtonBox::Cancel : QDialogButtonBox::Save)->setDefault(true);

    const auto refresh = [=, this] {
        quality_->setEnabled(!capacity.lossless || !lossless_->isChecked());
        QPushButton* save = buttons->button(QDialogButtonBox::Save);
        try {
            losses->setText(save_losses(path, result, metadata, this->options()).join('\n'));
            save->setEnabled(true);
        } catch (const UsageError& error) {
            losses->setText(error.what());
            save->setEnabled(false);
        }
        form->set_row_visible(losses, !losses->text().isEmpty());
    };
    connect(lossless_, &QCheckBox::toggled, this, refresh);
    connect(quality_, &QSpinBox::valueChanged, this, refresh);
    connect(srgb_, &QCheckBox::toggled, this, refresh);
    connect(strip_, &QComboBox::currentIndexChanged, this, refresh);
    refresh();
}

SaveOptions SaveOptionsDialog::options() const {
    return {.quality = quality_->value(),
            .lossless = lossless_->isChecked(),
            .profile = srgb_->isChecked() ? "srgb" : "",
            .strip = static_cast<Strip>(strip_->currentIndex())};
}

SaveOptions SaveOptionsDialog::options_to_remember() const {
    SaveOptions chosen = options();
    if (chosen.quality == proposed_.quality) chosen.quality = remembered_.quality;
    if (chosen.lossless == proposed_.lossless) chosen.lossless = remembered_.lossless;
    return chosen;
}

}  // namespace warpshop
