#include "ui/dialogs/settings_dialog.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "app/files/color.h"
#include "app/select/model_file.h"
#include "gpu/core/error.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/controls.h"

namespace warpshop {

SettingsDialog::SettingsDialog(const EditorSettings& settings, QWidget* parent)
    : QDialog(parent),
      original_(settings),
      profile_(new QLineEdit(settings.monitor_profile)),
      model_folder_(new QLineEdit(stored_model_folder())),
      problem_(plain_label({}, "problem")),
      sidecars_(new QCheckBox(tr("&Keep edits in a file beside each picture"))),
      use_gpu_(new QCheckBox(tr("Use the &GPU where there is one"))),
      memory_(new QSpinBox),
      megapixels_(new QSpinBox) {
    setWindowTitle(tr("Settings"));
    profile_->setPlaceholderText("sRGB");
    profile_->setClearButtonEnabled(true);
    profile_->setMinimumWidth(fontMetrics().averageCharWidth() * 36);
    auto* browse = new QPushButton(tr("&Browse…"));
    browse->setAutoDefault(false);
    model_folder_->setPlaceholderText(tr("The Hugging Face cache"));
    model_folder_->setClearButtonEnabled(true);
    problem_->setWordWrap(true);
    sidecars_->setChecked(settings.sidecars);
    use_gpu_->setChecked(settings.use_gpu);
    memory_->setRange(0, 1 << 20);
    memory_->setSingleStep(256);
    memory_->setSuffix(tr(" MB"));
    memory_->setSpecialValueText(tr("No limit"));
    memory_->setValue(settings.device_memory_mb);
    megapixels_->setRange(1, 1'000'000);
    megapixels_->setSingleStep(100);
    megapixels_->setSuffix(tr(" megapixels"));
    megapixels_->setValue(settings.max_megapixels);

    describe(profile_, tr("Monitor profile"),
             tr("The ICC file of this monitor. It changes the display, never a saved file."));
    describe(browse, tr("Browse for a monitor profile"), tr("Choose an ICC file"));
    describe(model_folder_, tr("Model folder"), tr("Where the model for selecting is kept, as model.safetensors"));
    describe(sidecars_, tr("Keep edits"),
             tr("In NAME.warpshop.json. Without it, closing a picture asks about its edits."));
    describe(use_gpu_, tr("Use the GPU"), tr("Without it, the CPU does all the work"));
    describe(memory_, tr("GPU memory"),
             tr("A picture that needs more is filtered in tiles, with the same result. 0 means no limit."));
    describe(megapixels_, tr("Largest picture"), tr("A file that claims more pixels is refused before it is decoded"));

    auto* profile_row = new QHBoxLayout;
    profile_row->addWidget(profile_);
    profile_row->addWidget(browse);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(this);
    form->setSizeConstraint(QLayout::SetFixedSize);
    form->setContentsMargins(18, 16, 18, 14);
    form->setSpacing(10);
    form->addRow(tr("Monitor profile"), profile_row);
    form->addRow(QString(), use_gpu_);
    form->addRow(tr("GPU &memory"), memory_);
    form->addRow(tr("&Largest picture"), megapixels_);
    form->addRow(tr("Model &folder"), model_folder_);
    form->addRow(QString(), sidecars_);
    form->addRow(problem_);
    form->addRow(buttons);

    connect(browse, &QPushButton::clicked, this, [this] {
        ask_file_to_open(this, tr("Monitor Profile"), {tr("ICC profiles (*.icc *.icm)")},
                         [this](const QString& path) { profile_->setText(path); });
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &SettingsDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

EditorSettings SettingsDialog::settings() const {
    EditorSettings settings = original_;
    settings.sidecars = sidecars_->isChecked();
    settings.use_gpu = use_gpu_->isChecked();
    settings.device_memory_mb = memory_->value();
    settings.max_megapixels = megapixels_->value();
    settings.monitor_profile = profile_->text().isEmpty() ? QString() : QFileInfo(profile_->text()).absoluteFilePath();
    return settings;
}

void SettingsDialog::accept() {
    try {
        if (!profile_->text().isEmpty()) load_rgb_profile(profile_->text());
        const QString folder = model_folder_->text();
        store_model_folder(folder.isEmpty() ? folder : QFileInfo(folder).absoluteFilePath());
        QDialog::accept();
    } catch (const Error& error) {
        problem_->setText(error.what());
    }
}

}  // namespace warpshop
