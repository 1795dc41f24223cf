#include "ui/batch/batch_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <algorithm>

#include "app/recipe/presets.h"
#include "app/recipe/recipe.h"
#include "gpu/core/error.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/save_options_dialog.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

/// The label leads to the first control, which takes the spare width.
void add_form_row(QFormLayout& form, const QString& text, std::initializer_list<QWidget*> controls) {
    auto* row = new QHBoxLayout;
    for (QWidget* control : controls) row->addWidget(control, row->count() == 0 ? 1 : 0);
    auto* label = new QLabel(text);
    label->setBuddy(*controls.begin());
    form.addRow(label, row);
}

}  // namespace

BatchForm::BatchForm(BatchRequest start, QWidget* parent)
    : QWidget(parent),
      start_(std::move(start)),
      steps_(described(new QComboBox, tr("Steps"), tr("The steps that each picture goes through"))),
      own_edits_(described(new QComboBox, tr("Own edits"), tr("What becomes of the edits that a picture already has"))),
      folder_(described(new QLineEdit, tr("Output folder"), tr("Where the results go; made if it is missing"))),
      format_(described(new QComboBox, tr("Format"), tr("The format of the results"))),
      long_edge_(described(new QSpinBox, tr("Long edge"),
                           tr("Shrink each result so that its longer side has at most this many pixels"))),
      depth_(described(new QComboBox, tr("Depth"), tr("The bits of a sample, as far as the format has them"))),
      quality_(described(
          new QSpinBox, tr("Quality"),
          tr("For JPEG, WebP, AVIF and JPEG XL: higher is truer and larger. Auto is %1, but keeps a lossless file so")
              .arg(default_quality))),
      lossless_(described(new QCheckBox(tr("&Lossless")), tr("Lossless"),
                          tr("For WebP, AVIF and JPEG XL: keep every pixel exactly"))),
      strip_(described(new QComboBox, tr("Metadata"), tr("What to leave out; the colour profile always stays"))),
      srgb_(described(new QCheckBox(tr("Convert to sR&GB")), tr("Convert to sRGB"),
                      tr("For programs and sites that ignore colour profiles"))),
      overwrite_(described(new QCheckBox(tr("Replace e&xisting files")), tr("Replace existing files"),
                           tr("Otherwise a picture whose result exists is skipped. Inputs are never replaced."))),
      gpu_codec_(described(new QCheckBox(tr("Read and write &JPEG on the graphics card")),
                           tr("JPEG on the graphics card"),
                           tr("Faster for many pictures, with NVIDIA's nvJPEG. The pixels differ very slightly."))) {
    const Treatment& treatment = start_.treatment;
    const auto enabled = std::ranges::count_if(treatment.stack.steps, &Step::enabled);
    if (enabled > 0) offer_steps(tr("The open picture's steps (%1)").arg(enabled), Recipe{.stack = treatment.stack});
    offer_steps(tr("None: only convert"), Recipe());
    offer_steps(tr("Each picture's own edits"), std::nullopt);
    if (treatment.edits == OwnEdits::applied) steps_->setCurrentIndex(steps_->count() - 1);
    for (const Preset& preset : list_presets().presets)
        offer_steps(tr("Preset: %1").arg(preset.name), Recipe{.stack = preset.stack, .strip = preset.strip});
    // In the order of OwnEdits.
    own_edits_->addItems({tr("Leave them out, but refuse a picture if they hide or crop something"),
                          tr("Apply them first"), tr("Ignore them")});

    format_->addItem(tr("The same as each picture"));
    for (const QString& filter : save_name_filters()) {
        format_->addItem(filter.section(" (", 0, 0), filter.section("*.", 1, 1).remove(u')').trimmed());
    }
    format_->setCurrentIndex(std::max(format_->findData(start_.extension), 0));
    folder_->setText(start_.output_folder);
    long_edge_->setRange(0, 1'000'000);
    long_edge_->setSingleStep(100);
    long_edge_->setSuffix(tr(" px"));
    long_edge_->setSpecialValueText(tr("Full size"));
    long_edge_->setValue(treatment.long_edge);
    // After the first, in the order of Depth.
    depth_->addItems({tr("Each picture's depth"), tr("8 bits"), tr("16 bits"), tr("32-bit floats")});
    depth_->setCurrentIndex(treatment.save.depth ? static_cast<int>(*treatment.save.depth) + 1 : 0);
    quality_->setRange(0, 100);
    quality_->setSpecialValueText(tr("Auto"));
    quality_->setValue(treatment.save.quality.value_or(0));
    lossless_->setChecked(treatment.save.lossless);
    strip_->addItems(strip_choices());
    strip_->setCurrentIndex(static_cast<int>(treatment.save.strip));
    srgb_->setChecked(treatment.save.srgb);
    gpu_codec_->setChecked(treatment.codec == Codec::gpu);
    auto* recipe = described(new QPushButton(tr("Re&cipe…")), tr("Choose a recipe"), tr("Use a recipe's steps"));
    auto* browse = described(new QPushButton(tr("C&hoose…")), tr("Choose the folder"), tr("Find the output folder"));

    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    add_form_row(*form, tr("S&teps"), {steps_, recipe});
    add_form_row(*form, tr("O&wn edits"), {own_edits_});
    add_form_row(*form, tr("&Output folder"), {folder_, browse});
    add_form_row(*form, tr("&Format"), {format_, overwrite_});
    add_form_row(*form, tr("Lo&ng edge"), {long_edge_, depth_});
    add_form_row(*form, tr("&Quality"), {quality_, lossless_});
    add_form_row(*form, tr("&Metadata"), {strip_, srgb_});
    form->addRow(QString(), gpu_codec_);

    connect(recipe, &QPushButton::clicked, this, &BatchForm::choose_recipe);
    connect(browse, &QPushButton::clicked, this, &BatchForm::choose_folder);
    connect(format_, &QComboBox::currentIndexChanged, this, &BatchForm::follow_format);
    connect(lossless_, &QCheckBox::toggled, this, &BatchForm::follow_format);
    connect(steps_, &QComboBox::currentIndexChanged, this, &BatchForm::follow_steps);
    follow_format();
    follow_steps();
}

BatchRequest BatchForm::request() const {
    QString folder = folder_->text();
    if (folder.trimmed().isEmpty()) throw UsageError(tr("Choose a folder for the results.").toStdString());
    if (folder == u"~" || folder.startsWith(u"~/")) folder.remove(0, 1).prepend(u'.');
    BatchRequest request{.output_folder = QDir::cleanPath(QDir::home().absoluteFilePath(folder)),
                         .extension = format_->currentData().toString(),
                         .overwrite = overwrite_->isChecked(),
                         .treatment = start_.treatment,
                         .open = start_.open,
                         .applies_sidecars = start_.applies_sidecars};
    const std::optional<Recipe>& recipe = offered_.at(steps_->currentIndex());
    request.treatment.stack = recipe.value_or(Recipe()).stack;
    request.treatment.edits = static_cast<OwnEdits>(own_edits_->currentIndex());
    // The open picture goes through its own steps once.
    if (request.open && request.open->stack == request.treatment.stack) request.open->stack = {};
    request.treatment.long_edge = long_edge_->value();
    request.treatment.codec = gpu_codec_->isChecked() ? Codec::gpu : Codec::cpu;
    request.treatment.save = {.quality = quality_->value() == 0 ? std::nullopt : std::optional(quality_->value()),
                              .lossless = lossless_->isEnabled() && lossless_->isChecked(),
                              .srgb = srgb_->isChecked(),
                              .strip = static_cast<Strip>(strip_->currentIndex())};
    if (depth_->isEnabled() && depth_->currentIndex() > 0)
        request.treatment.save.depth = static_cast<Depth>(depth_->currentIndex() - 1);
    return request;
}

void BatchForm::offer_steps(const QString& name, std::optional<Recipe> recipe) {
    offered_.push_back(std::move(recipe));
    steps_->addItem(name);
}

void BatchForm::follow_steps() {
    const std::optional<Recipe>& recipe = offered_.at(steps_->currentIndex());
    if (!recipe) own_edits_->setCurrentIndex(static_cast<int>(OwnEdits::applied));
    own_edits_->setEnabled(recipe.has_value());
    if (recipe) strip_->setCurrentIndex(std::max(strip_->currentIndex(), static_cast<int>(recipe->strip)));
}

void BatchForm::choose_recipe() {
    ask_file_to_open(this, tr("Choose a Recipe"), {tr("Recipes (*.json)")}, [this](const QString& path) {
        try {
            offer_steps(tr("Recipe: %1").arg(QFileInfo(path).fileName()), load_recipe(path));
            steps_->setCurrentIndex(steps_->count() - 1);
        } catch (const Error& error) {
            emit failed(error.what());
        }
    });
}

void BatchForm::choose_folder() {
    ask_folder(this, tr("Choose the Output Folder"), [this](const QString& folder) { folder_->setText(folder); });
}

void BatchForm::follow_format() {
    const QString extension = format_->currentData().toString();
    const bool any = extension.isEmpty();
    const Capacity capacity = any ? Capacity{.lossy = true} : format_for_saving("picture." + extension).capacity;
    depth_->setEnabled(any || capacity.deepest != Depth::u8);
    lossless_->setEnabled(capacity.lossy && capacity.lossless);
    quality_->setEnabled(any || (capacity.lossy && !(capacity.lossless && lossless_->isChecked())));
}

}  // namespace warpshop
