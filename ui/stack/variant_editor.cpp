#include "ui/stack/variant_editor.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QSpinBox>
#include <QStandardItemModel>
#include <QToolButton>
#include <set>

#include "ui/stack/value_editor.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/field_grid.h"

namespace warpshop {

VariantEditor::VariantEditor(const Filter& filter, FieldGrid* form)
    : QObject(form), filter_(filter), form_(form), chooser_(new QComboBox), sentence_(plain_label({}, "muted")) {
    describe(chooser_, control_name(filter, tr("Variant").toStdString()),
             tr("Which kernel does the work. Variants change the speed, not the picture."));
    ignore_idle_wheel(chooser_);
    chooser_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    chooser_->setMaxVisibleItems(16);
    auto* source =
        icon_button("source", control_name(filter, tr("Source").toStdString()), tr("Read this variant's source"));
    auto* write = icon_button("write", control_name(filter, tr("Write a variant").toStdString()),
                              tr("Write a variant: a CUDA kernel of your own for this step"));
    row_ = new QWidget;
    auto* row = new QHBoxLayout(row_);
    row->setContentsMargins({});
    row->setSpacing(2);
    row->addWidget(chooser_, 1);
    row->addWidget(source);
    row->addWidget(write);
    form->add_row(plain_label(tr("Variant"), "muted"), row_);
    sentence_->setWordWrap(true);
    form->add_row(sentence_);
    threads_ = add_count("threads", tr("Threads"), tr("Threads in a block"), 99'999, 32);
    blocks_ = add_count("blocks", tr("Blocks"), tr("Blocks in the grid"), std::numeric_limits<int>::max(), 1);
    for (const Variant& variant : filter.variants) {
        for (const TuneConstant& constant : variant.constants) add_constant(constant.id);
    }
    list_variants(status_);

    connect(chooser_, &QComboBox::activated, this,
            [this] { emit edited("variant", chooser_->currentData().toString().toStdString()); });
    connect(source, &QToolButton::clicked, this, [this] { emit code_wanted(variant_->id); });
    connect(write, &QToolButton::clicked, this, &VariantEditor::new_variant_wanted);
}

QSpinBox* VariantEditor::add_count(const char* id, const QString& label, const QString& tip, int most, int step) {
    auto* box = new QSpinBox;
    box->setRange(0, most);
    box->setSingleStep(step);
    box->setSpecialValueText(tr("automatic"));
    box->setKeyboardTracking(false);
    describe(box, control_name(filter_, label.toStdString()), tip + '\n' + tr("0 leaves the choice to the variant."));
    ignore_idle_wheel(box);
    form_->add_row(plain_label(label, "muted"), box);
    connect(box, &QSpinBox::valueChanged, this, [this, id](int count) { emit edited(id, static_cast<double>(count)); });
    return box;
}

void VariantEditor::add_constant(const std::string& id) {
    if (constants_.contains(id)) return;
    auto* box = constants_[id] =
        described(new QComboBox, control_name(filter_, id), tr("A constant that your kernel is compiled with"));
    ignore_idle_wheel(box);
    form_->add_row(plain_label(QString::fromStdString(id), "muted"), box);
    connect(box, &QComboBox::activated, this, [this, id, box] { emit edited(id, box->currentText().toDouble()); });
}

void VariantEditor::show_constants(const Step& step) {
    for (const auto& [id, box] : constants_) {
        const TuneConstant* constant = variant_->find_constant(id);
        form_->set_row_visible(box, constant != nullptr);
        if (constant == nullptr) continue;
        const int chosen = step.tuning.contains(id) ? step.tuning.at(id) : constant->values.front();
        std::set<int> values(constant->values.begin(), constant->values.end());
        values.insert(chosen);
        box->clear();
        for (const int value : values) box->addItem(QString::number(value));
        box->setCurrentText(QString::number(chosen));
    }
}

void VariantEditor::list_variants(const RenderStatus& status) {
    status_ = status;
    chooser_->clear();
    chooser_->addItem("auto", "auto");
    chooser_->setItemData(0, plain_tip(tr("The fastest variant for this device.")), Qt::ToolTipRole);
    for (const Variant& variant : filter_.variants) {
        const QString id = QString::fromStdString(variant.id);
        const QString help = QString::fromStdString(variant.help);
        const QString obstacle = status.unavailable_reason(variant);
        chooser_->addItem(obstacle.isEmpty() ? id : tr("%1 (unavailable)").arg(id), id);
        QStandardItem* item = static_cast<QStandardItemModel*>(chooser_->model())->item(chooser_->count() - 1);
        item->setEnabled(obstacle.isEmpty());
        item->setToolTip(plain_tip(obstacle.isEmpty() ? help : help + '\n' + tr("Unavailable: %1").arg(obstacle)));
    }
}

void VariantEditor::show_step(const Step& step, const RenderStatus& status, bool shows_auto) {
    if (status != status_) list_variants(status);
    const bool automatic = step.variant == "auto";
    const std::string& fastest = fastest_variant(filter_, status.processor).id;
    variant_ = &find_variant(filter_, automatic ? fastest : step.variant);
    chooser_->setItemText(0, QStringLiteral("auto (%1)").arg(QString::fromStdString(fastest)));
    chooser_->setCurrentIndex(chooser_->findData(QString::fromStdString(step.variant)));
    sentence_->setText(QString::fromStdString(variant_->help));

    const QSignalBlocker quiet_threads(threads_);
    const QSignalBlocker quiet_blocks(blocks_);
    threads_->setValue(step.threads);
    blocks_->setValue(step.blocks);
    form_->set_row_visible(row_, shows_auto || !automatic);
    form_->set_row_visible(sentence_, !automatic);
    form_->set_row_visible(threads_, variant_->takes_threads || step.threads != 0);
    form_->set_row_visible(blocks_, variant_->takes_blocks || step.blocks != 0);
    show_constants(step);
}

}  // namespace warpshop
