#include "ui/batch/preset_panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <algorithm>

#include "app/batch/name_template.h"
#include "gpu/core/error.h"
#include "ui/batch/export_form.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/controls.h"

namespace warpshop {

PresetPanel::PresetPanel(const ExportValues& own)
    : rows_{{tr("Custom"), own}},
      list_(described(new QListWidget, tr("Export presets"),
                      tr("Tick all that are to be written. Each goes into a sub-folder of its name"))),
      form_(new ExportForm) {
    auto* title = new QLabel(tr("&Presets to write"));
    title->setBuddy(list_);
    QLabel* note = plain_label({}, "muted");
    auto* add = described(new QPushButton(tr("New…")), tr("New export preset"),
                          tr("Keep the values on the right under a name"));
    auto* remove = described(new QPushButton(tr("Delete")), tr("Delete export preset"),
                             tr("Delete the selected preset; a built-in one is reset"));
    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {add, remove}) buttons->addWidget(button);
    list_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    list_->setUniformItemSizes(true);
    auto* left = new QVBoxLayout;
    left->addWidget(title);
    left->addWidget(list_, 1);
    left->addLayout(buttons);
    auto* right = new QVBoxLayout;
    right->addWidget(note);
    right->addWidget(form_);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(12);
    row->addLayout(left);
    row->addLayout(right, 1);

    connect(list_, &QListWidget::currentRowChanged, this, [this, note, remove](int index) {
        if (index < 0) return;
        form_->set_values(rows_[index].values);
        note->setText(index == 0
                          ? tr("Custom: straight into the output folder")
                          : tr("%1: into a sub-folder. Changes are kept when you start.").arg(rows_[index].name));
        remove->setEnabled(index > 0);
        if (!rows_[index].problem.isEmpty()) emit failed(rows_[index].problem);
    });
    connect(list_, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
        if (item->checkState() != Qt::Checked) return;
        list_->setCurrentItem(item);
        // Whoever ticks a first preset wants it in place of the custom values.
        const auto is_ticked = [](const QListWidgetItem* other) { return other->checkState() == Qt::Checked; };
        if (item != list_->item(0) && std::ranges::count_if(list_->findItems({}, Qt::MatchContains), is_ticked) == 2)
            list_->item(0)->setCheckState(Qt::Unchecked);
    });
    connect(form_, &ExportForm::changed, this, [this] {
        rows_[list_->currentRow()] = {rows_[list_->currentRow()].name, form_->values()};
    });
    connect(add, &QPushButton::clicked, this, [this] {
        ask_name(this, tr("New Export Preset"), tr("Its name:"), {},
                 [this](const QString& name) { add_preset(as_file_name(name)); });
    });
    connect(remove, &QPushButton::clicked, this, [this] {
        ask_to_confirm(this, tr("Delete the preset %1?").arg(list_->currentItem()->text()), tr("&Delete"),
                       [this] { remove_preset(); });
    });
    list_presets();
}

void PresetPanel::list_presets() {
    list_->clear();
    rows_.resize(1);
    std::ranges::copy(export_presets(), std::back_inserter(rows_));
    for (const ExportPreset& preset : rows_) {
        auto* item = new QListWidgetItem(preset.name);
        item->setCheckState(list_->count() == 0 ? Qt::Checked : Qt::Unchecked);
        item->setSizeHint({0, 2 * fontMetrics().height()});
        list_->addItem(item);
    }
    list_->setCurrentRow(0);
}

std::vector<BatchRequest> PresetPanel::requests(const BatchRequest& plain) const {
    std::vector<BatchRequest> requests;
    for (int index = 0; index < list_->count(); ++index) {
        if (list_->item(index)->checkState() != Qt::Checked) continue;
        check_export(
            requests.emplace_back(index == 0 ? with_values(plain, own_values()) : rows_[index].applied_to(plain)));
    }
    if (requests.empty()) throw UsageError(tr("Tick at least one preset.").toStdString());
    return requests;
}

void PresetPanel::keep_changes() {
    for (const ExportPreset& stored : export_presets()) {
        const auto shown = std::ranges::find(rows_.begin() + 1, rows_.end(), stored.name, &ExportPreset::name);
        if (shown != rows_.end() && shown->values != stored.values) save_export_preset(*shown);
    }
}

void PresetPanel::strip_at_least(Strip strip) {
    ExportValues& own = rows_.front().values;
    if (strip > (own.contains("strip") ? parse_strip(own["strip"]) : Strip::none)) own["strip"] = strip_name(strip);
    if (list_->currentRow() == 0) form_->set_values(own);
}

void PresetPanel::add_preset(const QString& name) try {
    if (!list_->findItems(name, Qt::MatchFixedString).isEmpty())
        throw UsageError(tr("There is a preset %1 already.").arg(name).toStdString());
    save_export_preset({name, form_->values()});
    rows_.push_back({name, form_->values()});
    list_->addItem(name);
    list_->item(list_->count() - 1)->setCheckState(Qt::Checked);
} catch (const Error& error) {
    emit failed(error.what());
}

void PresetPanel::remove_preset() try {
    remove_export_preset(list_->currentItem()->text());
    list_presets();
} catch (const Error& error) {
    emit failed(error.what());
}

}  // namespace warpshop
