#include "ui/filmstrip/filmstrip.h"

#include <QApplication>
#include <QFileInfo>
#include <QFutureWatcher>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QWheelEvent>
#include <QtConcurrent/QtConcurrentRun>

#include "app/document/document.h"
#include "app/document/job_queue.h"
#include "app/files/folder.h"
#include "ui/filmstrip/strip_model.h"
#include "ui/widgets/theme.h"
#include "ui/workspace/opener.h"

namespace warpshop {
namespace {

constexpr QSize cell_size(120, 104);

class CellPainter : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return cell_size;
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QRect cell = option.rect.adjusted(1, 1, -1, -1);
        const QRect room = cell.adjusted(3, 3, -3, -19);
        const bool is_selected = option.state.testFlag(QStyle::State_Selected);
        painter->save();
        painter->setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
        painter->fillRect(cell, is_selected ? theme::line : theme::panel);
        const QVariant thumbnail = index.data(Qt::DecorationRole);
        if (const auto image = thumbnail.value<QImage>(); !image.isNull()) {
            QRect place(QPoint(), image.size().scaled(room.size(), Qt::KeepAspectRatio));
            place.moveCenter(room.center());
            painter->drawImage(place, image);
        } else if (thumbnail.isValid()) {
            painter->setPen(theme::problem);
            painter->drawText(room, Qt::AlignCenter, Filmstrip::tr("unreadable"));
        }
        const QString mark = index.data(StripModel::doubt_role).toBool()    ? "? "
                             : index.data(StripModel::edited_role).toBool() ? "● "
                                                                            : "";
        painter->setPen(is_selected ? theme::text : theme::muted);
        painter->drawText(cell.adjusted(0, 0, 0, -1), Qt::AlignHCenter | Qt::AlignBottom,
                          option.fontMetrics.elidedText(mark + index.data().toString(), Qt::ElideMiddle, room.width()));
        painter->setPen(theme::accent);
        if (index.data(StripModel::open_role).toBool()) painter->drawRect(QRectF(cell).adjusted(0.5, 0.5, -0.5, -0.5));
        painter->restore();
    }
};

}  // namespace

Filmstrip::Filmstrip(const Workspace& workspace, Opener& opener)
    : workspace_(workspace), opener_(opener), model_(new StripModel(workspace, this)) {
    setModel(model_);
    setItemDelegate(new CellPainter(this));
    setFlow(LeftToRight);
    setUniformItemSizes(true);
    setSelectionMode(ExtendedSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFrameShape(NoFrame);
    setFixedHeight(cell_size.height() + 10);
    setAccessibleName(tr("Filmstrip"));

    connect(&opener, &Opener::several_chosen, model_, &StripModel::set_paths);
    connect(&workspace.document, &Document::source_changed, this, &Filmstrip::follow_document);
    connect(&workspace.jobs, &JobQueue::activity_changed, this, &Filmstrip::open_wanted, Qt::QueuedConnection);
    connect(&opener, &Opener::declined, this, &Filmstrip::follow_document);
}

void Filmstrip::go(int places) {
    const QModelIndex next = model_->index(currentIndex().row() + places);
    if (next.isValid()) selectionModel()->setCurrentIndex(next, QItemSelectionModel::ClearAndSelect);
}

QStringList Filmstrip::selected_paths() const {
    QModelIndexList rows = isVisible() ? selectedIndexes() : QModelIndexList();
    std::sort(rows.begin(), rows.end());
    QStringList paths;
    for (const QModelIndex& row : rows) paths << model_->paths()[row.row()];
    const QString& open = workspace_.document.source().path;
    return paths.isEmpty() && !open.isEmpty() ? QStringList(open) : paths;
}

void Filmstrip::refresh(const QString& path) { model_->refresh(path); }

void Filmstrip::look_again() {
    model_->refresh_all();
    auto* listing = new QFutureWatcher<QStringList>(this);
    connect(listing, &QFutureWatcherBase::finished, this, [this, listing, before = model_->paths()] {
        listing->deleteLater();
        if (model_->paths() != before || listing->result() == before) return;
        model_->set_paths(listing->result());
        follow_document();
    });
    listing->setFuture(QtConcurrent::run([paths = model_->paths(), open = workspace_.document.source().path]() mutable {
        const bool holds_open = paths.contains(open);
        const QString folder = QFileInfo(paths.value(0)).path();
        const bool is_one_folder =
            std::ranges::all_of(paths, [&](const QString& path) { return QFileInfo(path).path() == folder; });
        // What has gone may be there under another name.
        if (paths.removeIf([&](const QString& path) { return path != open && !QFileInfo::exists(path); }) == 0 ||
            !is_one_folder)
            return paths;
        paths = pictures_in(folder);
        if (holds_open && !paths.contains(open)) paths.prepend(open);
        return paths;
    }));
}

void Filmstrip::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QListView::currentChanged(current, previous);
    // Ctrl and Shift only add to the selection, and the first index that a view is given is no choice of the user's.
    const bool is_selecting =
        QApplication::mouseButtons() != Qt::NoButton && QApplication::keyboardModifiers() != Qt::NoModifier;
    if (is_following_ || is_selecting || !current.isValid() ||
        (!previous.isValid() && QApplication::mouseButtons() == Qt::NoButton))
        return;
    wanted_ = model_->paths()[current.row()];
    open_wanted();
}

void Filmstrip::open_wanted() {
    // A message or a question has come between, and the user may have changed their mind since.
    if (QApplication::activeModalWidget() != nullptr) wanted_.clear();
    if (wanted_.isEmpty() || workspace_.jobs.is_busy()) return;
    if (const QString path = std::exchange(wanted_, {}); path != workspace_.document.source().path) opener_.open(path);
}

void Filmstrip::paintEvent(QPaintEvent* event) {
    QListView::paintEvent(event);
    if (model()->rowCount() > 0) return;
    QPainter painter(viewport());
    painter.setPen(theme::muted);
    painter.drawText(viewport()->rect(), Qt::AlignCenter, tr("Open a file or a folder, and its pictures appear here"));
}

void Filmstrip::showEvent(QShowEvent* event) {
    QListView::showEvent(event);
    follow_document();
}

void Filmstrip::wheelEvent(QWheelEvent* event) {
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - event->angleDelta().y() - event->angleDelta().x());
}

void Filmstrip::follow_document() {
    const QString& path = workspace_.document.source().path;
    const QModelIndex place = model_->index(static_cast<int>(model_->paths().indexOf(path)));
    const QScopedValueRollback following(is_following_, true);
    viewport()->update();
    if (!place.isValid()) {
        selectionModel()->clear();
        opener_.read_ahead({});
        return list_folder();
    }
    if (!wanted_.isEmpty()) return;
    if (place != currentIndex()) selectionModel()->setCurrentIndex(place, QItemSelectionModel::ClearAndSelect);
    scrollTo(place);
    model_->refresh(path);
    read_neighbours();
}

void Filmstrip::list_folder() {
    const QString path = workspace_.document.source().path;
    if (path.isEmpty() || !isVisible()) return;
    auto* listing = new QFutureWatcher<QStringList>(this);
    connect(listing, &QFutureWatcherBase::finished, this, [this, path, listing] {
        QStringList paths = listing->result();
        listing->deleteLater();
        if (path != workspace_.document.source().path || model_->paths().contains(path)) return;
        if (!paths.contains(path)) paths.prepend(path);
        model_->set_paths(paths);
        follow_document();
    });
    listing->setFuture(QtConcurrent::run(pictures_in, QFileInfo(path).absolutePath()));
}

void Filmstrip::read_neighbours() {
    const int row = currentIndex().row();
    QStringList neighbours{model_->paths().value(row + 1), model_->paths().value(row - 1)};
    neighbours.removeAll({});
    opener_.read_ahead(isVisible() ? neighbours : QStringList());
}

}  // namespace warpshop
