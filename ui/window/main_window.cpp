#include "ui/window/main_window.h"

#include <QActionGroup>
#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QStackedWidget>
#include <QToolBar>
#include <QVBoxLayout>

#include "app/autosave/autosave.h"
#include "app/autosave/sidecar_keeper.h"
#include "app/files/color.h"
#include "gpu/core/error.h"
#include "ui/canvas/canvas.h"
#include "ui/code/code_panel.h"
#include "ui/code/workshop.h"
#include "ui/dialogs/recovery_dialog.h"
#include "ui/dialogs/settings_dialog.h"
#include "ui/filmstrip/filmstrip.h"
#include "ui/filmstrip/shot_bar.h"
#include "ui/lab/kernel_lab.h"
#include "ui/menus/menus.h"
#include "ui/menus/tool_actions.h"
#include "ui/shoot/cull_page.h"
#include "ui/shoot/shot_jobs.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/notice_bar.h"
#include "ui/window/panels.h"
#include "ui/window/preview_page.h"
#include "ui/window/status_bar.h"
#include "ui/window/welcome_page.h"
#include "ui/workspace/gate.h"
#include "ui/workspace/layout_switch.h"
#include "ui/workspace/opener.h"
#include "ui/workspace/result.h"
#include "ui/workspace/saver.h"

namespace warpshop {
namespace {

void name_tool_buttons(const QToolBar* tools) {
    for (QAction* action : tools->actions()) {
        if (!action->text().isEmpty())
            tools->widgetForAction(action)->setAccessibleName(action->text().section('\t', 0, 0).remove('&'));
    }
}

}  // namespace

MainWindow::MainWindow(Document& document, RenderWorker& worker, const EditorSettings& settings)
    : settings_(settings),
      pages_(new QStackedWidget(this)),
      workspace_{*this,     document,
                 worker,    *new Canvas(worker, pages_),
                 jobs_,     *new NoticeBar(pages_),
                 settings_, *new LayoutSwitch(settings_, this)},
      keeper_(new SidecarKeeper(document, this)),
      gate_(new Gate(workspace_, *keeper_)),
      saver_(new Saver(workspace_, *keeper_, *gate_)),
      opener_(new Opener(workspace_, *saver_, *keeper_)),
      lab_(new KernelLab(document, worker, workspace_.canvas, this)),
      workshop_(new Workshop(workspace_, *lab_, library_)),
      autosave_(new Autosave(&document, this)),
      filmstrip_(new Filmstrip(workspace_, *opener_)),
      cull_page_(new CullPage(workspace_, *filmstrip_)) {
    keeper_->set_enabled(settings_.sidecars);
    document.set_max_pixels(settings_.max_pixels());
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    make_pages();
    auto* stack_tools = new QToolBar(tr("Steps"));
    panels_ =
        new Panels(*this, workspace_, stack_tools, {lab_->timing_panel(), lab_->race_panel(), lab_->sweep_panel()},
                   *workshop_, with_shot_bar(*filmstrip_));
    make_menus(stack_tools);
    setStatusBar(new StatusBar(workspace_));

    connect(&document, &Document::source_changed, this, &MainWindow::show_source);
    connect(&document, &Document::modified_changed, this, &MainWindow::show_title);
    connect(&document, &Document::steps_changed, this,
            [this] { workspace_.canvas.set_stack(workspace_.document.stack()); });
    connect(&workspace_.layout, &LayoutSwitch::changed, this, [this](Layout layout) {
        panels_->set_layout(layout);
        workspace_.document.restart_with(starting_stack(layout));
    });
    connect(lab_, &KernelLab::panel_wanted, panels_, &Panels::show_lab_page);
    connect(opener_, &Opener::recovered, autosave_, &Autosave::take_over);
    connect(autosave_, &Autosave::failed, this, [this](const QString& message) { workspace_.notices.warn({message}); });
    connect(keeper_, &SidecarKeeper::failed, this,
            [this](const QString& message) { workspace_.notices.warn({message}); });
    connect(keeper_, &SidecarKeeper::written, filmstrip_, &Filmstrip::refresh);
    connect(gate_, &Gate::decided, filmstrip_, &Filmstrip::refresh);
    connect(opener_, &Opener::several_chosen, panels_, &Panels::show_filmstrip);
    connect(&jobs_, &JobQueue::failed, this, [this](const QString& headline, const QString& cause) {
        closing_after_save_ = false;
        show_error(this, headline, cause);
    });
    connect(&jobs_, &JobQueue::activity_changed, this, [this] {
        if (closing_after_save_ && !jobs_.is_writing()) close();
    });
    show_source();
    show_title();
}

MainWindow::~MainWindow() {
    // The children go after the members, and must not reach them on their way out.
    if (QWidget* focused = focusWidget()) focused->clearFocus();
    workspace_.document.disconnect(this);
    delete cull_page_;
    delete filmstrip_->parentWidget();
    delete workshop_;
    delete lab_;
}

void MainWindow::start(const QStringList& paths) {
    const auto open_given_file = [this, paths] {
        if (!paths.isEmpty()) opener_->open(paths);
    };
    std::vector<std::shared_ptr<WorkFolder>> abandoned = WorkFolder::claim_abandoned();
    if (abandoned.empty()) return open_given_file();

    auto* dialog = new RecoveryDialog(std::move(abandoned), settings_.max_pixels(), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { opener_->recover(*dialog->work()); });
    connect(dialog, &QDialog::rejected, this, open_given_file);
    dialog->open();
}

void MainWindow::open(const QString& path) { opener_->open(path); }

void MainWindow::closeEvent(QCloseEvent* event) {
    event->ignore();
    closing_after_save_ = jobs_.is_writing();
    if (closing_after_save_) return;
    if (workshop_->panel().is_modified()) {
        return workshop_->panel().confirm_leaving(
            [this] { QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection); });
    }
    gate_->finish_tool();
    gate_->notice_changed_files();
    if (workspace_.document.is_modified() && !may_close_) {
        saver_->confirm_discard([this] {
            may_close_ = true;
            QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
        });
        return;
    }
    jobs_.cancel();
    panels_->remember_layout();
    event->accept();
}

void MainWindow::changeEvent(QEvent* event) {
    QMainWindow::changeEvent(event);
    // The user has been in another program, which may have touched the files.
    if (event->type() != QEvent::ActivationChange || !isActiveWindow()) return;
    gate_->notice_changed_files();
    filmstrip_->look_again();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!Opener::can_open(event->mimeData())) return;
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
    opener_->open(event->mimeData());
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::make_pages() {
    auto* editor = new QWidget;
    auto* column = new QVBoxLayout(editor);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(lab_->compare_bar());
    column->addWidget(&workspace_.canvas, 1);
    editor->setFocusProxy(&workspace_.canvas);
    auto* welcome = new WelcomePage(*opener_, workspace_.layout);
    // Also while it is hidden, it would keep the docks from growing.
    welcome->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    pages_->addWidget(welcome);
    pages_->addWidget(editor);
    auto* preview = new PreviewPage;
    pages_->addWidget(preview);
    pages_->addWidget(cull_page_);
    connect(filmstrip_, &Filmstrip::browsing_changed, this, [this] {
        show_page();
        pages_->currentWidget()->setFocus();
    });
    connect(opener_, &Opener::preview_found, this, [this, preview](const QImage& picture) {
        preview->set_picture(picture);
        pages_->setCurrentWidget(preview);
    });
    // Also if the file then fails to open.
    connect(&jobs_, &JobQueue::activity_changed, this, [this, preview] {
        preview->set_picture({});
        if (pages_->currentWidget() == preview) show_page();
    });
    setCentralWidget(pages_);
    workspace_.canvas.keep_in_sight(workspace_.notices);
}

void MainWindow::make_menus(QToolBar* stack_tools) {
    const auto add_bar = [this](Qt::ToolBarArea area, const QString& title, const char* id) {
        auto* bar = new QToolBar(title, this);
        bar->setObjectName(id);
        bar->setMovable(false);
        bar->setIconSize({20, 20});
        addToolBar(area, bar);
        return bar;
    };
    QToolBar* tools = add_bar(Qt::TopToolBarArea, tr("Tools"), "tools");
    QToolBar* canvas_tools = add_bar(Qt::LeftToolBarArea, tr("Canvas tools"), "canvas_tools");
    stack_tools->setIconSize({16, 16});
    const auto add_menu = [this](const QString& title) {
        QMenu* menu = menuBar()->addMenu(title);
        menu->setToolTipsVisible(true);
        return menu;
    };
    fill_file_menu(add_menu(tr("&File")), tools, workspace_, *opener_, *saver_, *filmstrip_, lab_->export_action());
    fill_edit_menu(add_menu(tr("&Edit")), tools, workspace_, *opener_, *saver_, *filmstrip_,
                   [this] { edit_settings(); });
    fill_shoot_menu(add_menu(tr("&Shoot")), {workspace_, *filmstrip_, *opener_, *saver_}, *cull_page_, tools);
    QMenu* image = add_menu(tr("&Image"));
    fill_image_menu(image, tools, canvas_tools, workspace_);
    fill_filter_menu(add_menu(tr("Fil&ter")), stack_tools, workspace_);
    fill_mask_menu(add_menu(tr("&Mask")), tools, canvas_tools, workspace_);
    add_mark_tools(image, tools, canvas_tools, workspace_, *opener_);
    add_tool_hint(tools, workspace_);

    QMenu* lab = add_menu(tr("&Lab"));
    const QList<QAction*> measurements = {lab_->race_action(), lab_->tune_action(), lab_->sweep_action()};
    workshop_->add_menus(lab);
    lab->addSeparator();
    lab->addActions(lab_->compare_actions());
    lab->addSeparator();
    lab->addActions(measurements);
    add_lab_keys(lab, workspace_, panels_->lab_switch());
    tools->addActions(lab_->compare_actions());
    workspace_.layout.show_only_in_lab(lab->menuAction());
    workspace_.layout.follow(lab_, [this](bool is_photo) { lab_->set_plain(is_photo); });

    QMenu* view = add_menu(tr("&View"));
    fill_view_menu(view, tools, workspace_);
    add_layout_switch(view, tools);
    panels_->add_actions(view);
    fill_help_menu(add_menu(tr("&Help")), workspace_);
    for (const QToolBar* bar : {tools, canvas_tools, stack_tools, &cull_page_->tools()}) name_tool_buttons(bar);
    panels_->take_tools(*canvas_tools);
}

void MainWindow::add_layout_switch(QMenu* menu, QToolBar* tools) {
    menu->addSeparator();
    tools->addSeparator();
    auto* group = new QActionGroup(menu);
    const auto add = [&](Layout layout, const Command& command) {
        QAction* action =
            group->addAction(workspace_.add(menu, command, [this, layout] { workspace_.layout.set(layout); }));
        action->setCheckable(true);
        workspace_.layout.follow(
            action, [this, action, layout](bool /*is_photo*/) { action->setChecked(layout == settings_.layout); });
        action->setIconText(action->iconText().section(' ', 0, 0));
        tools->addAction(action);
    };
    add(Layout::photo,
        {tr("&Photo Layout"), tr("A photographer's sliders, and a filmstrip"), {Qt::Key_F5}, nullptr, false});
    add(Layout::lab, {tr("&Lab Layout"), tr("Kernel variants and their timings"), {Qt::Key_F6}, nullptr, false});
}

void MainWindow::show_page() {
    const bool is_open = workspace_.document.is_open();
    pages_->setCurrentIndex(is_open ? 1 : filmstrip_->is_browsing() ? pages_->indexOf(cull_page_) : 0);
}

void MainWindow::show_source() {
    const Document& document = workspace_.document;
    workspace_.canvas.set_tool(nullptr);
    workspace_.canvas.set_source(source_image(document));
    show_colors();
    show_page();
    if (!filmstrip_->hasFocus()) pages_->currentWidget()->setFocus();
    workspace_.notices.warn({});
}

void MainWindow::show_title() {
    const Document& document = workspace_.document;
    // Qt takes [*] for the place of the mark, and two of them for the text.
    const QString name = QString(document.source().name).replace("[*]", "[*][*]");
    setWindowTitle(document.is_open() ? tr("%1[*] — Warpshop").arg(name) : "Warpshop");
    setWindowModified(document.is_modified());
}

void MainWindow::show_colors() {
    if (!workspace_.document.is_open()) return;
    QByteArray monitor;
    try {
        if (!settings_.monitor_profile.isEmpty()) monitor = load_rgb_profile(settings_.monitor_profile);
    } catch (const Error& error) {
        settings_.monitor_profile.clear();
        show_error(this, tr("Pictures are shown for an sRGB monitor."), error.what());
    }
    workspace_.canvas.set_colors(make_color_table(workspace_.document.source().picture->metadata.profile, monitor));
}

void MainWindow::edit_settings() {
    auto* dialog = new SettingsDialog(settings_, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        const EditorSettings before = std::exchange(settings_, dialog->settings());
        settings_.store();
        keeper_->set_enabled(settings_.sidecars);
        show_colors();
        workspace_.document.set_max_pixels(settings_.max_pixels());
        if (before.use_gpu != settings_.use_gpu || before.device_memory_mb != settings_.device_memory_mb ||
            before.max_megapixels != settings_.max_megapixels) {
            workspace_.worker.reconfigure({.engine = settings_.engine_options()});
        }
    });
    dialog->open();
}

}  // namespace warpshop
