#include "ui/batch/batch_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <algorithm>

#include "app/recipe/presets.h"
#include "app/recipe/recipe.h"
#include "gpu/core/error.h"
#include "ui/batch/export_form.h"
#include "ui/batch/preset_panel.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/controls.h"

namespace warpshop {

BatchForm::BatchForm(BatchRequest start, QWidget* parent)
    : QWidget(parent),
      start_(std::move(start)),
      steps_(described(new QComboBox, tr("Steps"), tr("The steps that each picture goes through"))),
      own_edits_(described(new QComboBox, tr("Own edits"), tr("What becomes of the edits that a picture already has"))),
      folder_(described(new QLineEdit, tr("Output folder"), tr("Where the results go; made if it is missing"))),
      overwrite_(described(new QCheckBox(tr("Replace e&xisting files")), tr("Replace existing files"),
                           tr("Otherwise a picture whose result exists is skipped. Inputs are never replaced."))),
      presets_(new PresetPanel(values_of(start_))) {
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

    folder_->setText(start_.output_folder);
    auto* recipe = described(new QPushButton(tr("Re&cipe…")), tr("Choose a recipe"), tr("Use a recipe's steps"));
    auto* browse = described(new QPushButton(tr("C&hoose…")), tr("Choose the folder"), tr("Find the output folder"));

    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    add_form_row(*form, tr("S&teps"), {steps_, recipe});
    add_form_row(*form, tr("O&wn edits"), {own_edits_});
    add_form_row(*form, tr("&Output folder"), {folder_, browse, overwrite_});
    form->addRow(presets_);

    connect(recipe, &QPushButton::clicked, this, &BatchForm::choose_recipe);
    connect(browse, &QPushButton::clicked, this, &BatchForm::choose_folder);
    connect(presets_, &PresetPanel::failed, this, &BatchForm::failed);
    connect(steps_, &QComboBox::currentIndexChanged, this, &BatchForm::follow_steps);
    follow_steps();
}

std::vector<BatchRequest> BatchForm::start_requests() {
    std::vector<BatchRequest> requests = presets_->requests(plain_request());
    // The custom values show the recipe's choice, where the user may lower it; a preset does not.
    const Strip least = offered_.at(steps_->currentIndex()).value_or(Recipe()).strip;
    for (BatchRequest& request : requests) {
        Strip& strip = request.treatment.save.strip;
        if (!request.other_outputs.isEmpty()) strip = std::max(strip, least);
    }
    presets_->keep_changes();
    return requests;
}

BatchRequest BatchForm::request() const { return with_values(plain_request(), presets_->own_values()); }

BatchRequest BatchForm::plain_request() const {
    QString folder = folder_->text();
    if (folder.trimmed().isEmpty()) throw UsageError(tr("Choose a folder for the results.").toStdString());
    if (folder == u"~" || folder.startsWith(u"~/")) folder.remove(0, 1).prepend(u'.');
    BatchRequest request{.output_folder = QDir::cleanPath(QDir::home().absoluteFilePath(folder)),
                         .overwrite = overwrite_->isChecked(),
                         .treatment = {.engine = start_.treatment.engine},
                         .open = start_.open,
                         .applies_sidecars = start_.applies_sidecars};
    const std::optional<Recipe>& recipe = offered_.at(steps_->currentIndex());
    request.treatment.stack = recipe.value_or(Recipe()).stack;
    request.treatment.edits = static_cast<OwnEdits>(own_edits_->currentIndex());
    // The open picture goes through its own steps once.
    if (request.open && request.open->stack == request.treatment.stack) request.open->stack = {};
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
    if (recipe) presets_->strip_at_least(recipe->strip);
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

}  // namespace warpshop
