#include "ui/photo/color_sections.h"

#include <QBoxLayout>
#include <QLabel>
#include <QTabBar>
#include <QToolButton>

#include "app/document/document.h"
#include "gpu/filters/mixer/point.h"
#include "ui/canvas/canvas.h"
#include "ui/photo/color_wheel.h"
#include "ui/photo/sliders.h"
#include "ui/stack/value_editor.h"
#include "ui/tools/mixer_tool.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

using filters::mixer::band_count;

constexpr std::array aspects{"hue", "saturation", "luminance"};

QColor color_of(int band) {
    constexpr std::array<QRgb, band_count> colors{0xd84040, 0xe08a30, 0xd8cc38, 0x50b048,
                                                  0x40c0c0, 0x4078e0, 0x9050d8, 0xd848b0};
    return colors.at((band + band_count) % band_count);
}

QList<QColor> track_of(int band, std::string_view aspect) {
    if (aspect == "hue") return {color_of(band - 1), color_of(band), color_of(band + 1)};
    return aspect == "saturation" ? QList{QColor(0x808080), color_of(band)} : brightness_track(color_of(band));
}

QToolButton* make_drag_button(const Workspace& workspace, MixerTool* tool) {
    auto* button = icon_button("pick-color", Section::tr("Mixer: Drag on the picture"),
                               Section::tr("Drag up or down on a colour in the picture, to change just that"));
    button->setCheckable(true);
    Canvas& canvas = workspace.canvas;
    QObject::connect(button, &QToolButton::clicked, tool,
                     [&canvas, tool](bool is_on) { canvas.set_tool(is_on ? tool : nullptr); });
    QObject::connect(&canvas, &Canvas::tool_changed, button,
                     [&canvas, tool, button] { button->setChecked(canvas.tool() == tool); });
    return button;
}

QWidget* make_wheel(const Workspace& workspace, Section& section, const QString& label, const std::string& range) {
    auto* wheel = described(new ColorWheel, Section::tr("Grading: %1 tint").arg(label),
                            Section::tr("Drag towards a colour to tint these tones. Double-click to reset."));
    const std::string hue = range + "_hue";
    const std::string saturation = range + "_saturation";
    for (const std::string& id : {hue, saturation}) section.resets_also("grade", id);
    section.on_refresh([=, &section] {
        const Step step = panel_values(section.steps(), "grade");
        wheel->show_color(step.number(hue), step.number(saturation));
    });
    QObject::connect(wheel, &ColorWheel::edited, &section, [=, &section](double degrees, double strength) {
        section.set("grade", {{hue, degrees}, {saturation, strength}}, wheel->accessibleName());
    });
    QObject::connect(wheel, &ColorWheel::drag_began, &workspace.document, &Document::begin_drag);
    QObject::connect(wheel, &ColorWheel::drag_ended, &workspace.document, &Document::end_drag);
    auto* labelled = new QWidget;
    auto* column = new QVBoxLayout(labelled);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(wheel);
    column->addWidget(plain_label(label, "muted"), 0, Qt::AlignHCenter);
    return labelled;
}

}  // namespace

Section* make_mixer_section(const Workspace& workspace) {
    auto* section = new Section(workspace, Section::tr("Mixer"));
    auto* tabs = described(new QTabBar, Section::tr("Mixer: What changes"),
                           Section::tr("What the sliders, and a drag on the picture, change"));
    for (const QString& name : {Section::tr("Hue"), Section::tr("Saturation"), Section::tr("Luminance")})
        tabs->addTab(name);
    auto* tool = new MixerTool(workspace, section);
    auto* top = new QWidget;
    auto* row = new QHBoxLayout(top);
    row->setContentsMargins({});
    row->addWidget(tabs, 1);
    row->addWidget(make_drag_button(workspace, tool));
    section->add_row(top);

    std::vector<ValueEditor*> editors;
    for (const char* aspect : aspects) {
        for (int band = 0; band < band_count; ++band) {
            const filters::mixer::Band& named = filters::mixer::bands.at(band);
            editors.push_back(section->add({.label = named.label,
                                            .filter = "mixer",
                                            .parameter = std::string(named.id) + '_' + aspect,
                                            .track = track_of(band, aspect)}));
        }
    }
    const auto show_aspect = [section, editors, tool](int shown) {
        for (int index = 0; index < std::ssize(editors); ++index)
            section->set_row_visible(editors[index], index / band_count == shown);
        tool->set_aspect(aspects.at(shown));
    };
    QObject::connect(tabs, &QTabBar::currentChanged, section, show_aspect);
    show_aspect(0);
    return section;
}

Section* make_grading_section(const Workspace& workspace) {
    auto* section = new Section(workspace, Section::tr("Grading"));
    auto* wheels = new QWidget;
    auto* row = new QHBoxLayout(wheels);
    row->setContentsMargins({});
    section->add_row(wheels);
    for (const auto& [label, range] : {std::pair(Section::tr("Shadows"), std::string("shadows")),
                                       {Section::tr("Midtones"), "midtones"},
                                       {Section::tr("Highlights"), "highlights"}}) {
        row->addWidget(make_wheel(workspace, *section, label, range), 1);
        section->add(
            {.label = label, .filter = "grade", .parameter = range + "_luminance", .track = brightness_track()});
    }
    section->add({Section::tr("Balance"), "grade", "balance"});
    return section;
}

}  // namespace warpshop
