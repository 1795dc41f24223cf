#include "ui/stack/filter_picker.h"

#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QScreen>
#include <QVBoxLayout>

#include <QRegularExpression>
#include <algorithm>
#include "ui/stack/value_editor.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

constexpr int no_match = 4;

/// Lower is better: a name that starts with the words, a name that holds them, a keyword, and then any detail. A name
/// or a keyword may be typed in part; a detail counts only as a whole word.
int match_rank(const std::array<QString, 3>& lines, const QString& words) {
    if (('\n' + lines[0]).contains('\n' + words, Qt::CaseInsensitive)) return 0;
    int rank = 1;
    for (const QString& word : words.split(' ')) {
        const auto holds_word = [&](const QString& line) {
            const QString pattern = "\\b" + QRegularExpression::escape(word) + (&line == &lines.back() ? "s?\\b" : "");
            return line.contains(QRegularExpression(
                pattern, QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption));
        };
        rank = std::max(rank, 1 + static_cast<int>(std::ranges::find_if(lines, holds_word) - lines.begin()));
    }
    return rank;
}

QString group_name(Group group) {
    const QStringList names{FilterPicker::tr("Light"),
                            FilterPicker::tr("Colour"),
                            FilterPicker::tr("Detail"),
                            FilterPicker::tr("Retouching"),
                            FilterPicker::tr("Size and direction"),
                            FilterPicker::tr("Put on the picture"),
                            FilterPicker::tr("Your own")};
    return names[static_cast<int>(group)];
}

}  // namespace

QString describe_preset(const Preset& preset) {
    QStringList lines;
    for (const Step& step : preset.stack.steps) lines << describe_step(step);
    return lines.join('\n');
}

FilterPicker::FilterPicker(QWidget* parent)
    : QFrame(parent, Qt::Popup), search_(new QLineEdit), list_(new QListWidget), help_(plain_label({}, "muted")) {
    setObjectName("filter-picker");
    setAttribute(Qt::WA_DeleteOnClose);
    search_->setPlaceholderText(tr("Search filters"));
    describe(search_, tr("Search filters"), tr("Type a name or a purpose; Enter adds the highlighted filter"));
    list_->setAccessibleName(tr("Filters"));
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setMouseTracking(true);
    help_->setWordWrap(true);
    help_->setAlignment(Qt::AlignTop);
    help_->setFixedHeight(fontMetrics().lineSpacing() * 4);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 6, 6, 6);
    column->addWidget(search_);
    column->addWidget(list_);
    column->addWidget(help_);

    connect(search_, &QLineEdit::textChanged, this, &FilterPicker::list_matches);
    connect(search_, &QLineEdit::returnPressed, this, &FilterPicker::pick);
    connect(list_, &QListWidget::itemClicked, this, [this](const QListWidgetItem* item) {
        if (item == list_->currentItem()) pick();
    });
    connect(list_, &QListWidget::itemEntered, this, [this](QListWidgetItem* item) {
        if (entry_at(list_->row(item)) != nullptr) list_->setCurrentItem(item);
    });
    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
        help_->setText(entry_at(row) == nullptr ? tr("No filter matches.") : entry_at(row)->help);
    });

    Catalogue filters = current_catalogue();
    std::ranges::stable_sort(filters, {}, &Filter::group);
    for (const FilterPointer& filter : filters) {
        const auto text = QString::fromStdString;
        std::string details = filter->help;
        for (const Parameter& parameter : filter->parameters) details += '\n' + parameter.label;
        entries_.push_back({group_name(filter->group),
                            text(filter->label),
                            text(filter->help),
                            {text(filter->label + '\n' + filter->id), text(filter->keywords), text(details)},
                            filter});
    }
    for (const Preset& preset : list_presets().presets) {
        entries_.push_back(
            {tr("Presets"), tr("Preset: %1").arg(preset.name), describe_preset(preset), {preset.name}, preset});
    }
    list_matches({});
}

void FilterPicker::show_at(QPoint global_corner) {
    const QRect room = parentWidget()->screen()->availableGeometry();
    resize(fontMetrics().averageCharWidth() * 44, std::min(540, room.height()));
    move(std::max(room.left(), std::min(global_corner.x(), room.right() - width())),
         std::max(room.top(), std::min(global_corner.y(), room.bottom() - height())));
    show();
    search_->setFocus();
}

void FilterPicker::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) return QFrame::keyPressEvent(event);
    const int step = event->key() == Qt::Key_Down ? 1 : -1;
    const int row = list_->currentRow() + (entry_at(list_->currentRow() + step) != nullptr ? step : 2 * step);
    if (entry_at(row) != nullptr) list_->setCurrentRow(row);
}

const FilterPicker::Entry* FilterPicker::entry_at(int row) const {
    const QVariant entry = list_->item(row) == nullptr ? QVariant() : list_->item(row)->data(Qt::UserRole);
    return entry.isValid() ? &entries_[entry.toInt()] : nullptr;
}

void FilterPicker::add_row(size_t entry) {
    (new QListWidgetItem("  " + entries_[entry].label, list_))->setData(Qt::UserRole, static_cast<int>(entry));
}

void FilterPicker::list_matches(const QString& words) {
    list_->clear();
    const QString wanted = words.simplified();
    for (int rank = 0; rank < no_match; ++rank) {
        for (size_t entry = 0; entry < entries_.size(); ++entry) {
            if (match_rank(entries_[entry].words, wanted) != rank) continue;
            const bool opens_group = entry == 0 || entries_[entry - 1].group != entries_[entry].group;
            if (wanted.isEmpty() && opens_group)
                (new QListWidgetItem(entries_[entry].group.toUpper(), list_))->setFlags({});
            add_row(entry);
        }
    }
    list_->setCurrentRow(wanted.isEmpty() ? 1 : 0);
}

void FilterPicker::pick() {
    const Entry* entry = entry_at(list_->currentRow());
    if (entry == nullptr) return;
    close();
    if (const auto* filter = std::get_if<FilterPointer>(&entry->choice)) {
        emit picked(*filter);
    } else {
        emit preset_picked(std::get<Preset>(entry->choice));
    }
}

}  // namespace warpshop
