#include <QActionGroup>
#include <QMenu>
#include <QSettings>
#include <QToolBar>

#include "app/document/document.h"
#include "ui/filmstrip/filmstrip.h"
#include "ui/filmstrip/shot_filter.h"
#include "ui/filmstrip/strip_model.h"
#include "ui/menus/menus.h"
#include "ui/shoot/cull_page.h"
#include "ui/shoot/loupe.h"
#include "ui/shoot/shot_jobs.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/notice_bar.h"
#include "ui/workspace/layout_switch.h"
#include "ui/workspace/opener.h"
#include "ui/workspace/saver.h"

namespace warpshop {
namespace {

/// The editor has its own uses for these keys: in the lab, and unless `also_in_photo`, in both layouts.
void lend_keys(QAction* action, const ShotJobs& jobs, const Command& command, bool also_in_photo) {
    const auto follow = [=] {
        const bool has_keys = jobs.strip.is_browsing() || (also_in_photo && jobs.workspace.layout.is_photo());
        set_keys(action, has_keys ? command.keys : QList<QKeySequence>(), command.tip);
    };
    QObject::connect(&jobs.strip, &Filmstrip::browsing_changed, action, follow);
    jobs.workspace.layout.follow(action, [follow](bool /*is_photo*/) { follow(); });
}

QAction* add_for_browsing(QMenu* menu, const ShotJobs& jobs, Command command, const std::function<void()>& run) {
    command.needs_picture = false;
    QAction* action = jobs.workspace.add(menu, command, run);
    lend_keys(action, jobs, command, false);
    action->setEnabled(false);
    QObject::connect(&jobs.strip, &Filmstrip::browsing_changed, action,
                     [action, &strip = jobs.strip] { action->setEnabled(strip.is_browsing()); });
    return action;
}

void edit_current_shot(const ShotJobs& jobs) {
    const QString path = path_at(jobs.strip.currentIndex());
    path.isEmpty() ? jobs.strip.stop_browsing() : jobs.opener.open(path);
}

void add_cull_views(QMenu* menu, const ShotJobs& jobs, CullPage& page) {
    auto* views = new QActionGroup(menu);
    const std::array<Command, 3> commands{
        {{QObject::tr("&Grid"), QObject::tr("Show all pictures"), {Qt::Key_G, Qt::Key_Escape}},
         {QObject::tr("&One"), QObject::tr("Show one picture large"), {Qt::Key_E, Qt::Key_Space}},
         {QObject::tr("T&wo"),
          QObject::tr("Compare two pictures. Up and Down choose the one that the keys act on"),
          {Qt::Key_C}}}};
    for (int count = 0; count < std::ssize(commands); ++count) {
        QAction* action = views->addAction(
            add_for_browsing(menu, jobs, commands.at(count), [&page, count] { page.show_large(count); }));
        action->setCheckable(true);
        action->setChecked(count == 0);
        QObject::connect(&page, &CullPage::view_changed, action,
                         [action, &page, count] { action->setChecked(page.large_count() == count); });
    }
    page.tools().addActions(views->actions());
    QObject::connect(&page, &CullPage::edit_wanted, menu, [jobs] { edit_current_shot(jobs); });
    page.tools().addAction(add_for_browsing(
        menu, jobs, {QObject::tr("&100%"), QObject::tr("Check the focus; drag to look around"), {Qt::Key_Z}}, [&page] {
            if (page.large_count() == 0) page.show_large(1);
            page.loupe().toggle_zoom();
        }));
    page.tools().addAction(add_for_browsing(
        menu, jobs, {QObject::tr("&Edit"), QObject::tr("Open this picture; Enter does too"), {Qt::Key_D}},
        [jobs] { edit_current_shot(jobs); }));
}

QAction* add_advance_switch(QMenu* menu, const Workspace& workspace) {
    static constexpr const char* key = "shoot/advances";
    QAction* action = workspace.add(menu,
                                    {QObject::tr("Auto-&Advance"),
                                     QObject::tr("While culling, go to the next picture after each rating"),
                                     {},
                                     nullptr,
                                     false},
                                    [] {});
    action->setCheckable(true);
    action->setChecked(QSettings().value(key, true).toBool());
    QObject::connect(action, &QAction::toggled, action, [](bool is_on) { QSettings().setValue(key, is_on); });
    return action;
}

void add_ratings(QMenu* menu, const ShotJobs& jobs, const CullPage& page, const QAction* advances) {
    QToolBar& tools = page.tools();
    using Flag = Rating::Flag;
    const auto add = [&](const QString& text, const QString& tip, const QKeySequence& key,
                         const std::function<void(Rating&, const Rating&)>& change) {
        QAction* action = add_for_shots(menu, jobs.workspace, jobs.strip, {text, tip, {key}}, [=, &page] {
            // Others may still be selected, unseen.
            if (jobs.strip.is_browsing() && page.large_count() > 0)
                jobs.strip.show_shot(path_at(jobs.strip.currentIndex()));
            jobs.rate(change);
            if (jobs.strip.is_browsing() && advances->isChecked() && jobs.strip.selected_shots().size() == 1)
                jobs.strip.go(1);
        });
        lend_keys(action, jobs, {text, tip, {key}}, true);
        tools.addAction(action);
    };
    for (int stars = 0; stars <= most_stars; ++stars) {
        add(stars == 0 ? QObject::tr("No Stars") : QString(stars, u'★'), QObject::tr("Rate the selected pictures"),
            Qt::Key_0 + stars, [stars](Rating& rating, const Rating& /*first*/) {
                rating.stars = stars;
                if (rating.flag == Flag::rejected) rating.flag = Flag::none;
            });
    }
    menu->addSeparator();
    tools.addSeparator();
    const auto switch_flag = [](Flag flag) {
        return [flag](Rating& rating, const Rating& first) { rating.flag = first.flag == flag ? Flag::none : flag; };
    };
    add(QObject::tr("&Pick"), QObject::tr("Flag as picked, or no longer"), Qt::Key_P, switch_flag(Flag::picked));
    add(QObject::tr("Re&ject"), QObject::tr("Flag as rejected, or no longer; nothing is deleted"), Qt::Key_X,
        switch_flag(Flag::rejected));
    menu->addSeparator();
    tools.addSeparator();
    for (int key = Qt::Key_6; const char* label : label_names) {
        add(label, QObject::tr("Give this label, or take it away"),
            key <= Qt::Key_9 ? QKeySequence(key++) : QKeySequence(),
            [label](Rating& rating, const Rating& first) { rating.label = first.label == label ? "" : label; });
    }
}

void use_other_file(const ShotJobs& jobs) {
    const QList<ShotFiles> shots = jobs.strip.selected_shots();
    const ShotFiles first = shots.value(0);
    if (first.size() < 2)
        return jobs.workspace.notices.tell(QObject::tr("This picture is not a RAW with a JPEG beside it."));
    if (!jobs.strip.is_browsing()) return jobs.opener.open(first[1]);
    for (const ShotFiles& shot : shots) jobs.strip.shots().put_first(shot.last());
}

}  // namespace

QAction* add_for_shots(QMenu* menu, const Workspace& workspace, Filmstrip& strip, Command command,
                       const std::function<void()>& run) {
    command.needs_picture = false;
    QAction* action = workspace.add(menu, command, run);
    const auto follow = [action, &strip, &document = workspace.document] {
        action->setEnabled(document.is_open() || strip.is_browsing());
    };
    QObject::connect(&workspace.document, &Document::source_changed, action, follow);
    QObject::connect(&strip, &Filmstrip::browsing_changed, action, follow);
    follow();
    return action;
}

void fill_shoot_menu(QMenu* menu, const ShotJobs& jobs, CullPage& page, QToolBar* tools) {
    const Workspace& workspace = jobs.workspace;
    QAction* cull = workspace.add(menu,
                                  {QObject::tr("&Cull"),
                                   QObject::tr("Cull: look through the folder and rate it"),
                                   {Qt::CTRL | Qt::Key_G},
                                   "grid",
                                   false},
                                  [jobs] {
                                      if (jobs.strip.is_browsing()) return edit_current_shot(jobs);
                                      jobs.saver.confirm_discard([jobs] {
                                          const bool has_folder = !jobs.workspace.document.source().path.isEmpty() ||
                                                                  jobs.strip.shots().rowCount() > 0;
                                          jobs.strip.browse();
                                          if (!has_folder) jobs.opener.choose_folder();
                                      });
                                  });
    tools->insertAction(tools->actions().value(1), cull);
    add_cull_views(menu, jobs, page);
    menu->addSeparator();
    page.tools().addSeparator();
    QMenu* ratings = menu->addMenu(QObject::tr("&Rate"));
    ratings->setToolTipsVisible(true);
    QAction* advances = add_advance_switch(menu, workspace);
    add_ratings(ratings, jobs, page, advances);
    page.tools().addSeparator();
    page.tools().addAction(advances);
    menu->addSeparator();
    fill_version_menu(menu->addMenu(QObject::tr("&Versions")), workspace, jobs.saver);
    const auto add = [&](const Command& command, const std::function<void()>& run) {
        return add_for_shots(menu, workspace, jobs.strip, command, run);
    };
    add({QObject::tr("&Switch RAW and JPEG"), QObject::tr("Show, edit and export the shot's other file")},
        [jobs] { use_other_file(jobs); });
    menu->addSeparator();
    add({QObject::tr("Re&name…"), QObject::tr("Rename the selected pictures, with their sidecars"), {Qt::Key_F2}},
        [jobs] { jobs.rename(); });
    add({QObject::tr("&Move to Folder…"), QObject::tr("Move the selected pictures, with their sidecars")},
        [jobs] { jobs.move(); });
    const Command trash{QObject::tr("Move to &Trash…"),
                        QObject::tr("Send the selected pictures to the trash, with their sidecars"),
                        {Qt::Key_Delete}};
    lend_keys(add(trash, [jobs] { jobs.trash(); }), jobs, trash, false);
}

}  // namespace warpshop
