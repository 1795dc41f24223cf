#include <QActionGroup>
#include <QMenu>

#include "app/document/animation.h"
#include "app/document/document.h"
#include "app/document/parameter_scale.h"
#include "gpu/filters/registry.h"
#include "ui/canvas/canvas.h"
#include "ui/menus/menus.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {
namespace {

void nudge_parameter(Document& document, const char* filter, const std::string& id, int direction) {
    const int index = document.find_step(filter);
    const Step step = index < 0 ? Step(find_filter(filter)) : document.steps()[index];
    const Parameter& parameter = *find_parameter(*step.filter, id);
    const ParameterScale scale(parameter);
    document.set_value_in(
        filter, id,
        std::clamp(scale.rounded(step.number(id) + direction * scale.key_step()), parameter.min, parameter.max));
}

void use_sobel_variant(const Workspace& workspace, const std::string& id) {
    const QString obstacle = workspace.worker.status().unavailable_reason(find_variant(*find_filter("sobel"), id));
    if (!obstacle.isEmpty())
        return workspace.notices.tell(QObject::tr("Sobel's variant %1 is unavailable: %2").arg(id.c_str(), obstacle));
    workspace.document.set_value_in("sobel", "variant", id);
}

void add_nudges(QMenu* menu, const Workspace& workspace, const char* filter, const char* id, const QString& name,
                Qt::Key less, Qt::Key more) {
    Document& document = workspace.document;
    workspace.add(menu, {QObject::tr("Decrease %1").arg(name), QObject::tr("One step less"), {less}, nullptr, false},
                  [=, &document] { nudge_parameter(document, filter, id, -1); });
    workspace.add(menu, {QObject::tr("Increase %1").arg(name), QObject::tr("One step more"), {more}, nullptr, false},
                  [=, &document] { nudge_parameter(document, filter, id, 1); });
}

void add_animation(QMenu* menu, const Workspace& workspace) {
    auto* animation = new Animation(workspace.document, menu);
    QAction* action = workspace.add(menu,
                                    {QObject::tr("&Animate"),
                                     QObject::tr("Move the number last touched, or the box radius, back and forth"),
                                     {Qt::Key_A},
                                     nullptr,
                                     false},
                                    [animation] { animation->is_running() ? animation->stop() : animation->start(); });
    action->setCheckable(true);
    QObject::connect(action, &QAction::enabledChanged, animation, &Animation::stop);
    QObject::connect(animation, &Animation::running_changed, action, &QAction::setChecked);
    QObject::connect(&workspace.canvas, &Canvas::frame_painted, animation, &Animation::note_frame);
}

}  // namespace

void add_lab_keys(QMenu* menu, const Workspace& workspace, const QAction& lab_is_shown) {
    const qsizetype first = menu->actions().size();
    add_animation(menu, workspace);
    menu->addSeparator();
    Document& document = workspace.document;
    workspace.add(
        menu, {QObject::tr("W&ithout Sobel"), QObject::tr("Switch the Sobel step off"), {Qt::Key_I}, nullptr, false},
        [&document] {
            const int index = document.find_step("sobel");
            if (index >= 0) document.set_enabled(index, false);
        });
    for (const auto& [id, key] :
         {std::pair("texture", Qt::Key_T), {"shared", Qt::Key_S}, {"shared-fixed", Qt::Key_D}}) {
        workspace.add(menu,
                      {QObject::tr("Sobel: %1").arg(id),
                       QObject::tr("Switch Sobel on, with this variant"),
                       {key},
                       nullptr,
                       false},
                      [workspace, variant = id] { use_sobel_variant(workspace, variant); });
    }
    menu->addSeparator();
    add_nudges(menu, workspace, "sobel", "scale", QObject::tr("Sobel Scale"), Qt::Key_Minus, Qt::Key_Equal);
    add_nudges(menu, workspace, "box", "radius", QObject::tr("Box Radius"), Qt::Key_Comma, Qt::Key_Period);
    add_nudges(menu, workspace, "box", "iterations", QObject::tr("Box Iterations"), Qt::Key_BracketLeft,
               Qt::Key_BracketRight);

    auto* keys = new QActionGroup(menu);
    keys->setExclusionPolicy(QActionGroup::ExclusionPolicy::None);
    for (QAction* action : menu->actions().mid(first)) keys->addAction(action);
    keys->setEnabled(lab_is_shown.isChecked());
    QObject::connect(&lab_is_shown, &QAction::toggled, keys, &QActionGroup::setEnabled);
}

}  // namespace warpshop
