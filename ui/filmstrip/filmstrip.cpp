#include "ui/filmstrip/filmstrip.h"

#include <QApplication>
#include <QFileInfo>
#include <QFutureWatcher>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QWheelEvent>
#include <QtConcurrent/QtConcurrentRun>

#include "app/document/document.h"
#include "app/document/job_queue.h"
#include "app/files/folder.h"
#include "ui/filmstrip/shot_filter.h"
#include "ui/filmstrip/shot_painter.h"
#include "ui/filmstrip/strip_model.h"
#include "ui/widgets/controls.h"
#include "ui/workspace/opener.h"

namespace warpshop {
namespace {

constexpr QSize cell_size(120, 104);

}  // namespace

Filmstrip::Filmstrip(const Workspace& workspace, Opener& opener)
    : workspace_(workspace),
      opener_(opener),
      model_(new StripModel(workspace, this)),
      filter_(new ShotFilter(*model_, this)) {
    setModel(filter_);
    setItemDelegate(new ShotPainter(cell_size, this));
    setFlow(LeftToRight);
    setUniformItemSizes(true);
    setSelectionMode(ExtendedSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFrameShape(NoFrame);
    setFixedHeight(cell_size.height() + 10);
    setAccessibleName(tr("Filmstrip"));

    connect(&opener, &Opener::several_chosen, this, [this](const QStringList& paths) {
        // The last shoot's filter would hide the new one.
        filter_->choose({.order = filter_->choice().order});
        model_->set_paths(paths);
    });
    connect(filter_, &ShotFilter::modelReset, this, &Filmstrip::keep_a_current_shot, Qt::QueuedConnection);
    connect(filter_, &ShotFilter::rowsInserted, this, &Filmstrip::keep_a_current_shot, Qt::QueuedConnection);
    connect(filter_, &ShotFilter::rowsRemoved, this, &Filmstrip::keep_a_current_shot, Qt::QueuedConnection);
    connect(filter_, &ShotFilter::chosen, this, &Filmstrip::keep_a_current_shot);
    connect(&workspace.document, &Document::source_changed, this, &Filmstrip::follow_document);
    connect(&workspace.jobs, &JobQueue::activity_changed, this, &Filmstrip::open_wanted, Qt::QueuedConnection);
    connect(&opener, &Opener::declined, this, &Filmstrip::follow_document);
}

void Filmstrip::go(int places) {
    const QModelIndex next = neighbour(places);
    if (next.isValid()) selectionModel()->setCurrentIndex(next, QItemSelectionModel::ClearAndSelect);
}

QStringList Filmstrip::selected_paths() const {
    QStringList paths;
    for (const ShotFiles& shot : selected_shots()) paths += shot.first();
    return paths;
}

QList<ShotFiles> Filmstrip::selected_shots() const {
    QModelIndexList rows = isVisible() || is_browsing_ ? selectionModel()->selectedIndexes() : QModelIndexList();
    std::sort(rows.begin(), rows.end());
    QList<ShotFiles> shots;
    for (const QModelIndex& row : rows) shots += row.data(StripModel::files_role).toStringList();
    const QString& open = workspace_.document.source().path;
    return shots.isEmpty() && !open.isEmpty() ? QList<ShotFiles>{shot_of(open)} : shots;
}

void Filmstrip::show_shot(const QString& path) {
    if (const QModelIndex place = filter_->find(path); place.isValid())
        selectionModel()->setCurrentIndex(place, QItemSelectionModel::ClearAndSelect);
}

void Filmstrip::browse() {
    const QString open = workspace_.document.source().path;
    is_browsing_ = true;
    wanted_.clear();
    opener_.set_browsing(true);
    workspace_.document.close();
    if (!open.isEmpty() && !model_->find(open).isValid()) list_folder(open);
    keep_a_current_shot();
    emit browsing_changed();
}

void Filmstrip::stop_browsing() {
    opener_.set_browsing(false);
    if (std::exchange(is_browsing_, false)) emit browsing_changed();
}

void Filmstrip::keep_a_current_shot() {
    if (is_browsing_ && !selectionModel()->hasSelection())
        show_shot(path_at(currentIndex().isValid() ? currentIndex() : filter_->index(0, 0)));
}

void Filmstrip::refresh(const QString& path) { model_->refresh(path); }

void Filmstrip::look_again() {
    model_->refresh_all();
    auto* listing = new QFutureWatcher<QStringList>(this);
    connect(listing, &QFutureWatcherBase::finished, this, [this, listing, before = model_->paths()] {
        listing->deleteLater();
        if (workspace_.jobs.is_writing() || model_->paths() != before || listing->result() == before) return;
        const QString current = path_at(currentIndex());
        model_->set_paths(listing->result());
        is_browsing_ ? show_shot(current) : follow_document();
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
    if (is_following_ || is_browsing_ || is_selecting || !current.isValid() ||
        (!previous.isValid() && QApplication::mouseButtons() == Qt::NoButton))
        return;
    wanted_ = path_at(current);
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
    paint_hint(viewport(), tr("Open a file or a folder, and its pictures appear here"));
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
    const QScopedValueRollback following(is_following_, true);
    if (workspace_.document.is_open()) stop_browsing();
    // This also has the filter look at both again.
    for (const QString& file : {std::exchange(shown_as_open_, path), path}) model_->put_first(file);
    const QModelIndex place = filter_->find(path);
    if (!place.isValid()) {
        if (!is_browsing_) selectionModel()->clear();
        opener_.read_ahead({});
        if (!path.isEmpty() && isVisible()) list_folder(path);
        return;
    }
    if (!wanted_.isEmpty()) return;
    if (place != currentIndex()) selectionModel()->setCurrentIndex(place, QItemSelectionModel::ClearAndSelect);
    scrollTo(place);
    model_->refresh(path);
    read_neighbours();
}

void Filmstrip::list_folder(const QString& path) {
    auto* listing = new QFutureWatcher<QStringList>(this);
    connect(listing, &QFutureWatcherBase::finished, this, [this, path, listing] {
        QStringList paths = listing->result();
        listing->deleteLater();
        if ((!is_browsing_ && path != workspace_.document.source().path) || model_->find(path).isValid()) return;
        if (!paths.contains(path) && (!is_browsing_ || QFileInfo::exists(path))) paths.prepend(path);
        filter_->choose({.order = filter_->choice().order});
        model_->set_paths(paths);
        is_browsing_ ? show_shot(path) : follow_document();
    });
    listing->setFuture(QtConcurrent::run(pictures_in, QFileInfo(path).absolutePath()));
}

void Filmstrip::read_neighbours() {
    QStringList neighbours{path_at(neighbour(1)), path_at(neighbour(-1))};
    neighbours.removeAll({});
    opener_.read_ahead(isVisible() ? neighbours : QStringList());
}

}  // namespace warpshop
