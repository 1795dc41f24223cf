#include "ui/photo/local_section.h"

#include <QHBoxLayout>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>

#include "app/document/document.h"
#include "app/document/photo_steps.h"
#include "gpu/core/group.h"
#include "ui/photo/sliders.h"
#include "ui/stack/blend_editor.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {
namespace {

int step_of(const QListWidgetItem* item) { return item->data(Qt::UserRole).toInt(); }

}  // namespace

LocalSection::LocalSection(const Workspace& workspace, QWidget* tools)
    : Section(workspace, tr("Local")),
      workspace_(workspace),
      list_(described(new QListWidget, tr("Local adjustments"),
                      tr("Click one to change it, and double-click to name it"))),
      listed_(new QWidget),
      mask_(new Section(workspace, tr("Mask"), Scope::group)),
      shapes_(new BlendEditor(workspace.document, *make_group({}, {}).filter, BlendEditor::Rows::opacity_and_mask)) {
    set_reset(nullptr);
    add_row(tools);
    auto* remove = icon_button("remove", tr("Remove local adjustment"), tr("Remove the selected adjustment"));
    auto* row = new QHBoxLayout(listed_);
    row->setContentsMargins({});
    row->addWidget(list_);
    QToolButton* extend = make_extend_button();
    row->addWidget(extend, 0, Qt::AlignTop);
    row->addWidget(remove, 0, Qt::AlignTop);
    add_row(listed_);
    of_the_selected_ = {extend, remove};
    add_sliders();

    connect(list_, &QListWidget::itemChanged, this, &LocalSection::take_item);
    connect(list_, &QListWidget::currentItemChanged, this, &LocalSection::choose);
    connect(list_, &QListWidget::itemClicked, this, &LocalSection::choose);
    connect(remove, &QToolButton::clicked, this,
            [&document = workspace.document] { document.remove_step(document.selected()); });
    connect(shapes_, &BlendEditor::refused, &workspace.notices, &NoticeBar::tell);
    on_refresh([this] { show_groups(); });
}

QToolButton* LocalSection::make_extend_button() {
    auto* button =
        icon_button("add", tr("Add to the mask"), tr("Add to the selected adjustment's mask, with any tool"));
    auto* menu = new QMenu(button);
    for (size_t index = 0; index < form_names.size(); ++index) {
        const auto form = static_cast<Form>(index);
        menu->addAction(form_label(form), this, [this, form] { emit chosen(form); });
    }
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

void LocalSection::add_sliders() {
    auto* light = new Section(workspace_, tr("Light"), Scope::group);
    add_light_sliders(*light);
    auto* color = new Section(workspace_, tr("Colour"), Scope::group);
    add_white_sliders(*color);
    color->add({tr("Hue"), "color", "hue", -100, 100, 0.4});
    add_saturation_sliders(*color);
    auto* detail = new Section(workspace_, tr("Detail"), Scope::group);
    add_presence_sliders(*detail);
    add_sharpening_slider(*detail);
    add_noise_sliders(*detail);
    mask_->set_reset(nullptr);
    mask_->add_row(shapes_);
    for (Section* part : {light, color, detail, mask_}) add_section(part);
    sliders_ = {light, color, detail};
    of_the_selected_ << mask_;
}

void LocalSection::show_groups() {
    constexpr int most_rows_in_sight = 5;
    const Document& document = workspace_.document;
    const QSignalBlocker quiet(list_);
    int rows = 0;
    int removals = 0;
    int current = -1;
    for (int index = 0; index < document.step_count(); ++index) {
        const Step& step = document.steps()[index];
        if (!step.is_group() && !step.filter->fills_mask) continue;
        if (index == document.selected()) current = rows;
        QListWidgetItem* item = rows < list_->count() ? list_->item(rows) : new QListWidgetItem(list_);
        item->setFlags(item->flags().setFlag(Qt::ItemIsEditable, step.is_group()));
        item->setText(step.is_group() ? QString::fromStdString(step.label()) : tr("Removal %1").arg(++removals));
        item->setCheckState(step.enabled ? Qt::Checked : Qt::Unchecked);
        item->setData(Qt::UserRole, index);
        ++rows;
    }
    while (list_->count() > rows) delete list_->takeItem(rows);
    if (list_->currentRow() != current) list_->setCurrentRow(current);
    listed_->setVisible(rows > 0);
    if (rows > 0) list_->setFixedHeight(std::min(rows, most_rows_in_sight) * list_->sizeHintForRow(0) + 2);
    for (QWidget* part : of_the_selected_) part->setVisible(current >= 0);
    for (QWidget* part : sliders_) part->setVisible(current >= 0 && document.selected_step()->is_group());
    if (current >= 0) shapes_->show_step(document.selected());
}

void LocalSection::take_item(const QListWidgetItem* item) {
    Document& document = workspace_.document;
    const int index = step_of(item);
    Step step = document.steps().at(index);
    if (step.enabled != (item->checkState() == Qt::Checked)) return document.set_enabled(index, !step.enabled);
    step.name = item->text().simplified().toStdString();
    document.replace_step(index, step, tr("Name %1").arg(item->text().simplified()));
    show_groups();
}

void LocalSection::choose(const QListWidgetItem* item) {
    if (item == nullptr) return;
    Document& document = workspace_.document;
    document.select(step_of(item));
    if (const int shape = document.selected_shape(); shape >= 0)
        emit chosen(document.selected_step()->mask[shape].form);
}

}  // namespace warpshop
