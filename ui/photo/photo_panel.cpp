#include "ui/photo/photo_panel.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollBar>
#include <QTimer>
#include <QToolBar>
#include <QToolButton>

#include "app/document/auto_tone.h"
#include "app/document/document.h"
#include "app/document/geometry.h"
#include "app/document/job_queue.h"
#include "app/files/picture.h"
#include "ui/canvas/canvas.h"
#include "ui/photo/color_sections.h"
#include "ui/photo/local_section.h"
#include "ui/photo/sliders.h"
#include "ui/stack/number_editor.h"
#include "ui/tools/mask_tool.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

Section* folded(Section* section) {
    section->set_unfolded(false);
    return section;
}

/// In the order of Form.
constexpr std::array mask_tools{"gradient", "rectangle", "ellipse", "brush", "tones", "pick-color", "select"};

}  // namespace

PhotoPanel::PhotoPanel(const Workspace& workspace) : workspace_(workspace), other_steps_(plain_label({}, "muted")) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(6, 2, 6, 4);
    column->setSpacing(2);
    other_steps_->setWordWrap(true);
    column->addWidget(other_steps_);
    sections_ = {make_light(),    make_color(), make_detail(), make_optics(),
                 make_geometry(), make_local(), make_effects()};
    for (Section* section : sections_) column->addWidget(section);
    column->addStretch();

    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setAccessibleName(tr("Adjustments"));
    for (const auto change : {&Document::steps_changed, &Document::selection_changed})
        connect(&workspace.document, change, this, &PhotoPanel::refresh);
}

void PhotoPanel::take_tools(const QToolBar& bar) {
    for (QAction* action : bar.actions()) {
        const auto found = tool_buttons_.find(action->objectName());
        if (found == tool_buttons_.end()) continue;
        found->second->setDefaultAction(action);
        found->second->setAccessibleName(tr("%1 tool").arg(action->iconText()));
    }
}

QWidget* PhotoPanel::make_tool_row(std::initializer_list<const char*> tools, Qt::ToolButtonStyle style) {
    auto* widget = new QWidget;
    widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(widget);
    row->setContentsMargins({});
    row->setSpacing(2);
    for (const char* tool : tools) {
        auto* button = tool_buttons_[tool] = new QToolButton;
        button->setToolButtonStyle(style);
        row->addWidget(button);
    }
    row->addStretch();
    return widget;
}

bool PhotoPanel::is_raw() const {
    const std::vector<Step>& steps = workspace_.document.steps();
    return !steps.empty() && steps.front().capture.sensor() != nullptr;
}

Section* PhotoPanel::make_light() {
    auto* light = new Section(workspace_, tr("Light"));
    auto* automatic =
        described(new QPushButton(tr("Auto")), tr("Light: Auto"), tr("Set these sliders to suit the picture (Ctrl+U)"));
    automatic->setShortcut(Qt::CTRL | Qt::Key_U);
    connect(automatic, &QPushButton::clicked, this, &PhotoPanel::set_auto_tone);
    light->add_to_heading(automatic);
    add_light_sliders(*light);
    Section* curve = folded(new Section(workspace_, tr("Curve")));
    curve->add(tr("Points"), "curves", "points");
    light->add_section(curve);
    return light;
}

Section* PhotoPanel::make_color() {
    auto* color = new Section(workspace_, tr("Colour"));
    color->add_to_heading(make_tool_row({"white-balance"}, Qt::ToolButtonIconOnly));
    const std::array of_a_raw{color->add(tr("Look"), "look", "curve"), color->add(tr("White"), "develop", "white"),
                              color->add(tr("Temperature"), "develop", "kelvin"),
                              color->add(tr("Tint"), "develop", "tint")};
    qobject_cast<NumberEditor*>(of_a_raw[2])->show_as_photo_slider(temperature_track());
    qobject_cast<NumberEditor*>(of_a_raw[3])->show_as_photo_slider(tint_track());
    const std::array of_others = add_white_sliders(*color);
    color->on_refresh([=, this] {
        for (ValueEditor* editor : of_a_raw) color->set_row_visible(editor, is_raw());
        // A pasted look may have set these in a RAW too.
        const Step exposure = panel_values(color->steps(), "exposure");
        const bool is_set = exposure.number("temperature") != 0 || exposure.number("tint") != 0;
        for (ValueEditor* editor : of_others)
            color->set_row_visible(editor,
                                   !is_raw() || is_set || (editor->isVisible() && workspace_.document.is_dragging()));
    });
    add_saturation_sliders(*color);
    color->add_section(make_mixer_section(workspace_));
    color->add_section(folded(make_grading_section(workspace_)));
    return color;
}

Section* PhotoPanel::make_detail() {
    auto* detail = new Section(workspace_, tr("Detail"));
    add_presence_sliders(*detail);
    add_sharpening_slider(*detail);
    detail->add({tr("Radius"), "unsharp", "sigma", 0.5, 3, 1});
    add_noise_sliders(*detail);
    detail->add_row(make_tool_row({"heal", "hide"}));
    return detail;
}

Section* PhotoPanel::make_optics() {
    Section* optics = folded(new Section(workspace_, tr("Optics")));
    ValueEditor* profile = optics->add(tr("Lens profile"), "lens", "profile");
    optics->on_refresh([=, this] { optics->set_row_visible(profile, is_raw()); });
    optics->add({tr("Distortion"), "lens", "distortion"});
    optics->add({tr("Vignetting"), "lens", "vignetting"});
    optics->add({tr("Red fringe"), "lens", "red"});
    optics->add({tr("Blue fringe"), "lens", "blue"});
    return optics;
}

Section* PhotoPanel::make_geometry() {
    auto* geometry = new Section(workspace_, tr("Geometry"));
    Document& document = workspace_.document;
    geometry->set_reset([&document] { reset_framing(document); });
    geometry->add_row(make_tool_row({"crop", "straighten", "upright"}));
    const auto add = [&](const Slider& slider, double& (*part_of)(Upright&)) {
        const auto get = [&document, part_of] {
            Upright upright = upright_of(document.steps());
            return part_of(upright);
        };
        geometry->add(slider, get, [&document, part_of](double value, const QString& description) {
            Upright upright = upright_of(document.steps());
            part_of(upright) = value;
            set_upright(document, upright, description);
        });
    };
    add({tr("Angle"), "rotate", "angle", -45, 45, 1}, [](Upright& all) -> double& { return all.degrees; });
    add({tr("Vertical"), "perspective", "vertical"}, [](Upright& all) -> double& { return all.keystone.vertical; });
    add({tr("Horizontal"), "perspective", "horizontal"},
        [](Upright& all) -> double& { return all.keystone.horizontal; });
    add({tr("Shear"), "perspective", "shear"}, [](Upright& all) -> double& { return all.keystone.shear; });
    return geometry;
}

Section* PhotoPanel::make_local() {
    local_ = new LocalSection(workspace_, make_tool_row({"select", "gradient", "brush", "ellipse", "rectangle", "tones",
                                                         "pick-color", "mask"},
                                                        Qt::ToolButtonIconOnly));
    connect(local_, &LocalSection::chosen, this, [this](Form form) {
        QAction* action = tool_buttons_.at(mask_tools.at(static_cast<size_t>(form)))->defaultAction();
        auto* tool = qobject_cast<MaskTool*>(action->data().value<Tool*>());
        workspace_.canvas.set_tool(tool);
        tool->stay_with_selected();
    });
    return local_;
}

Section* PhotoPanel::make_effects() {
    auto* effects = new Section(workspace_, tr("Effects"));
    effects->add({.label = tr("Vignette"), .filter = "vignette", .parameter = "amount", .track = brightness_track()});
    effects->add({tr("Midpoint"), "vignette", "size", 0, 100});
    effects->add({tr("Grain"), "grain", "amount", 0, 100});
    effects->add({tr("Grain size"), "grain", "size", 1, 8, 1});
    auto* table = new Section(workspace_, tr("LUT"));
    table->add(tr("File"), "lut", "file");
    effects->add_section(table);
    return effects;
}

void PhotoPanel::set_auto_tone() const {
    Document& document = workspace_.document;
    const auto work = [&document, source = document.source(), stack = document.stack()](const std::stop_token& stop) {
        return [=, &document, toned = with_auto_tone(source.picture->image, stack, stop)] {
            if (document.shows(source) && document.stack() == stack)
                document.edit(toned, panel_step(toned.steps, "tone"), tr("Light: Auto"));
        };
    };
    workspace_.jobs.run({tr("Measuring the light…"), tr("The light was not set."), false, work});
}

void PhotoPanel::showEvent(QShowEvent* event) {
    QScrollArea::showEvent(event);
    refresh();
}

void PhotoPanel::refresh() {
    if (!isVisible()) return;
    for (const Section* section : sections_) section->refresh();
    const std::vector<Step>& steps = workspace_.document.steps();
    QStringList others;
    for (int index = 0; index < std::ssize(steps); ++index) {
        if (steps[index].enabled && !is_in_panel(steps, index)) others << QString::fromStdString(steps[index].label());
    }
    others.removeDuplicates();
    other_steps_->setVisible(!others.isEmpty());
    if (!others.isEmpty()) other_steps_->setText(tr("Under All Steps there is also: %1.").arg(others.join(", ")));
    reveal_local();
}

void PhotoPanel::reveal_local() {
    const Step* selected = workspace_.document.selected_step();
    const uint64_t group = selected != nullptr && selected->is_group() ? selected->identity.number : 0;
    if (std::exchange(revealed_, group) == group || group == 0) return;
    local_->set_unfolded(true);
    // Never from under the pointer.
    if (underMouse()) return;
    QTimer::singleShot(0, this, [this] {
        // A new height climbs to the scroll bar by one event a level.
        constexpr int levels = 6;
        for (int level = 0; level < levels; ++level) QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        verticalScrollBar()->setValue(local_->y());
    });
}

}  // namespace warpshop
