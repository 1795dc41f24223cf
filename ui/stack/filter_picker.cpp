#include "ui/stack/filter_picker.h"

#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QScreen>
#include <QVBoxLayout>

#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

constexpr int no_match = 3;

/// Lower is better: a name that starts with the words, a name that holds them, and then the help or a parameter.
int match_rank(const Filter& filter, const QString& words) {
    const QString name = QString::fromStdString(filter.label + '\n' + filter.id);
    if (('\n' + name).contains('\n' + words, Qt::CaseInsensitive)) return 0;
    if (name.contains(words, Qt::CaseInsensitive)) return 1;
    std::string details = filter.help;
    for (const Parameter& parameter : filter.parameters) details += '\n' + parameter.label;
    return QString::fromStdString(details).contains(words, Qt::CaseInsensitive) ? 2 : no_match;
}

}  // namespace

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
    connect(list_, &QListWidget::itemClicked, this, &FilterPicker::pick);
    connect(list_, &QListWidget::itemEntered, this, [this](QListWidgetItem* item) { list_->setCurrentItem(item); });
    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
        help_->setText(row < 0 ? tr("No filter matches.") : QString::fromStdString(matches_[row]->help));
    });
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
    const int row = list_->currentRow() + (event->key() == Qt::Key_Down ? 1 : -1);
    if (row >= 0 && row < list_->count()) list_->setCurrentRow(row);
}

void FilterPicker::list_matches(const QString& words) {
    list_->clear();
    matches_.clear();
    for (int rank = 0; rank < no_match; ++rank) {
        for (const FilterPointer& filter : current_catalogue()) {
            if (match_rank(*filter, words.trimmed()) != rank) continue;
            matches_.push_back(filter);
            list_->addItem(QString::fromStdString(filter->label));
        }
    }
    list_->setCurrentRow(0);
}

void FilterPicker::pick() {
    if (list_->currentRow() < 0) return;
    close();
    emit picked(matches_[list_->currentRow()]);
}

}  // namespace warpshop
