#include "ui/window/panels.h"

#include <QDockWidget>
#include <QLayout>
#include <QMainWindow>
#include <QMenu>
#include <QScreen>
#include <QSettings>
#include <QTabBar>
#include <QToolBar>
#include <QUndoView>

#include "app/document/document.h"
#include "app/document/settings.h"
#include "ui/canvas/canvas.h"
#include "ui/code/code_panel.h"
#include "ui/code/workshop.h"
#include "ui/photo/edit_pages.h"
#include "ui/stack/stack_panel.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/histogram_view.h"
#include "ui/widgets/notice_bar.h"
#include "ui/workspace/layout_switch.h"

namespace warpshop {
namespace {

constexpr int layout_format = 1;
/// In the order of Layout.
constexpr std::array arrangement_keys{"window/layout", "window/photo_layout"};

}  // namespace

Panels::Panels(QMainWindow& window, const Workspace& workspace, QToolBar* stack_tools, const QList<QWidget*>& lab_pages,
               Workshop& workshop, QWidget* filmstrip)
    : QObject(&window),
      window_(window),
      workspace_(workspace),
      lab_tabs_(new QTabWidget),
      steps_(new StackPanel(workspace.document, workspace.worker)),
      histogram_(add_dock("histogram", tr("Histogram"), make_histogram())),
      stack_(add_dock("stack", tr("Stack"), make_stack(stack_tools, workshop))),
      history_(add_dock("history", tr("History"), make_history())),
      lab_(add_dock("lab", tr("Kernel Lab"), lab_tabs_)),
      code_(add_dock("code", tr("Your Code"), &workshop.panel())),
      filmstrip_(add_dock("filmstrip", tr("Filmstrip"), filmstrip)),
      layout_(workspace.settings.layout) {
    window.addDockWidget(Qt::BottomDockWidgetArea, filmstrip_);
    steps_->set_showing_variants(layout_ == Layout::lab);
    window.addDockWidget(Qt::LeftDockWidgetArea, code_);
    connect(&workshop, &Workshop::panel_wanted, this, &Panels::show_code);
    lab_tabs_->setDocumentMode(true);
    lab_tabs_->tabBar()->setDrawBase(false);
    describe(lab_tabs_->tabBar(), tr("Kernel Lab pages"), tr("Live timings, the race and the sweep"));
    for (QWidget* page : lab_pages) lab_tabs_->addTab(page, page->windowTitle());
    // These need no name beyond their tabs, and the height is better spent on their content.
    for (QDockWidget* dock : {stack_, history_, lab_, filmstrip_}) dock->setTitleBarWidget(new QWidget);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    window.setDocumentMode(true);

    const QSettings stored;
    for (const size_t kind : {0, 1}) arrangements_[kind] = stored.value(arrangement_keys[kind]).toByteArray();
    if (!window.restoreGeometry(stored.value("window/geometry").toByteArray())) {
        window.resize(QSize(1500, 940).boundedTo(window.screen()->availableSize()));
    }
    connect(&workspace.document, &Document::source_changed, this, &Panels::follow_document);
}

QDockWidget* Panels::add_dock(const char* id, const QString& title, QWidget* content) {
    auto* dock = new QDockWidget(title, &window_);
    dock->setObjectName(id);
    dock->setWidget(content);
    window_.addDockWidget(Qt::RightDockWidgetArea, dock);
    dock->hide();
    dock->toggleViewAction()->setToolTip(tr("Show or hide this panel"));
    dock->toggleViewAction()->setEnabled(false);
    return dock;
}

QWidget* Panels::make_stack(QToolBar* tools, Workshop& workshop) {
    connect(steps_, &StackPanel::refused, &workspace_.notices, &NoticeBar::tell);
    connect(steps_, &StackPanel::code_wanted, &workshop, &Workshop::show_code);
    connect(steps_, &StackPanel::new_variant_wanted, &workshop, &Workshop::offer_variant_starters);
    return pages_ = new EditPages(workspace_, tools, steps_);
}

QWidget* Panels::make_histogram() {
    auto* view = new HistogramView;
    connect(&workspace_.canvas, &Canvas::frame_shown, view, [view](const FramePointer& frame) {
        view->set_histogram(frame->histogram);
        if (!frame->draft) view->set_extent(frame->extent);
    });
    return view;
}

QWidget* Panels::make_history() const {
    auto* view = new QUndoView(workspace_.document.histories());
    view->setEmptyLabel(tr("As opened"));
    describe(view, tr("History"), tr("Every edit. Choose one to go back, or forward, to it."));
    return view;
}

void Panels::take_tools(const QToolBar& canvas_tools) { pages_->take_tools(canvas_tools); }

void Panels::add_actions(QMenu* menu) {
    for (const QDockWidget* dock : {lab_, code_}) workspace_.layout.show_only_in_lab(dock->toggleViewAction());
    workspace_.layout.follow(this,
                             [this](bool is_photo) { stack_->setWindowTitle(is_photo ? tr("Edit") : tr("Stack")); });
    menu->addSeparator();
    for (QDockWidget* dock : docks()) menu->addAction(dock->toggleViewAction());
    lab_->toggleViewAction()->setShortcut(Qt::CTRL | Qt::Key_L);
    QAction* unlock =
        workspace_.add(menu, {tr("&Move Panels"), tr("Give every panel a title bar, to drag or float it by")}, [] {});
    unlock->setCheckable(true);
    connect(unlock, &QAction::toggled, this, [this](bool unlocked) {
        for (QDockWidget* dock : {stack_, history_, lab_, filmstrip_}) {
            delete dock->titleBarWidget();
            dock->setTitleBarWidget(unlocked ? nullptr : new QWidget);
        }
    });
    workspace_.add(menu, {tr("&Reset Layout"), tr("Put the panels back where they began")},
                   [this] { arrange_by_default(); });
}

void Panels::show_lab_page(QWidget* page) {
    lab_tabs_->setCurrentWidget(page);
    lab_->show();
    lab_->raise();
}

void Panels::show_filmstrip() {
    owes_filmstrip_ = put_away_;
    if (put_away_ || filmstrip_->isVisible()) return;
    // An arrangement that was stored before there was a filmstrip leaves it beside the lab.
    if (window_.dockWidgetArea(lab_) == window_.dockWidgetArea(filmstrip_))
        window_.splitDockWidget(filmstrip_, lab_, Qt::Vertical);
    filmstrip_->show();
}

const QAction& Panels::lab_switch() const { return *lab_->toggleViewAction(); }

void Panels::set_layout(Layout layout) {
    if (!put_away_) arrangements_[static_cast<size_t>(layout_)] = window_.saveState(layout_format);
    layout_ = layout;
    steps_->set_showing_variants(layout == Layout::lab);
    if (!put_away_) arrange_as_remembered();
}

void Panels::arrange_as_remembered() {
    if (!window_.restoreState(arrangements_[static_cast<size_t>(layout_)], layout_format)) arrange_by_default();
    // An arrangement of an earlier release may have these open.
    for (QDockWidget* dock : {lab_, code_}) {
        if (layout_ == Layout::photo) dock->hide();
    }
    if (owes_filmstrip_) show_filmstrip();
}

void Panels::show_code() {
    if (code_->isVisible()) return;
    const int stack_width = stack_->width();
    code_->show();
    // A dock can be resized only once the layout has made room for it.
    window_.layout()->activate();
    window_.resizeDocks({code_, stack_}, {window_.width() * 2 / 5, stack_width}, Qt::Horizontal);
}

void Panels::remember_layout() const {
    QSettings stored;
    stored.setValue("window/geometry", window_.saveGeometry());
    for (const size_t kind : {0, 1}) {
        const bool is_showing = !put_away_ && static_cast<Layout>(kind) == layout_;
        stored.setValue(arrangement_keys[kind], is_showing ? window_.saveState(layout_format) : arrangements_[kind]);
    }
}

void Panels::arrange_by_default() {
    for (QDockWidget* dock : docks()) {
        dock->setFloating(false);
        window_.removeDockWidget(dock);
        window_.addDockWidget(dock == lab_ || dock == filmstrip_ ? Qt::BottomDockWidgetArea
                              : dock == code_                    ? Qt::LeftDockWidgetArea
                                                                 : Qt::RightDockWidgetArea,
                              dock);
        dock->setVisible(dock != code_ && dock != (layout_ == Layout::lab ? filmstrip_ : lab_));
    }
    window_.splitDockWidget(filmstrip_, lab_, Qt::Vertical);
    window_.tabifyDockWidget(stack_, history_);
    stack_->raise();
    const int height = window_.height();
    window_.resizeDocks({histogram_, stack_, lab_}, {height / 7, height * 3 / 4, height * 27 / 100}, Qt::Vertical);
    window_.resizeDocks({stack_}, {stack_->widget()->sizeHint().width()}, Qt::Horizontal);
}

void Panels::follow_document() {
    if (put_away_ != workspace_.document.is_open()) return;
    put_away_ = !put_away_;
    if (put_away_) {
        arrangements_[static_cast<size_t>(layout_)] = window_.saveState(layout_format);
    } else {
        arrange_as_remembered();
    }
    for (QDockWidget* dock : docks()) {
        if (put_away_) dock->hide();
        dock->toggleViewAction()->setEnabled(!put_away_);
    }
}

}  // namespace warpshop
