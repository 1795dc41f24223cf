#include "ui/photo/sliders.h"

namespace warpshop {

QList<QColor> temperature_track() { return {QColor(0x4a7fd6), QColor(0x999999), QColor(0xe0c040)}; }

QList<QColor> tint_track() { return {QColor(0x4fb050), QColor(0x999999), QColor(0xd055c8)}; }

QList<QColor> brightness_track(const QColor& middle) { return {middle.darker(260), middle, middle.lighter(175)}; }

void add_light_sliders(Section& section) {
    section.add({Section::tr("Exposure"), "exposure", "stops", -5, 5, 1, 0, brightness_track()});
    section.add({Section::tr("Contrast"), "tone", "contrast"});
    for (const auto& [label, id] : {std::pair(Section::tr("Highlights"), "highlights"),
                                    {Section::tr("Shadows"), "shadows"},
                                    {Section::tr("Whites"), "whites"},
                                    {Section::tr("Blacks"), "blacks"}})
        section.add({.label = label, .filter = "tone", .parameter = id, .track = brightness_track()});
}

std::array<ValueEditor*, 2> add_white_sliders(Section& section) {
    return {
        section.add({Section::tr("Temperature"), "exposure", "temperature", -100, 100, 0.02, 0, temperature_track()}),
        section.add({Section::tr("Tint"), "exposure", "tint", -100, 100, 0.02, 0, tint_track()})};
}

void add_saturation_sliders(Section& section) {
    const QList<QColor> track{QColor(0x777777), QColor(0x8a9a8a), QColor(0xc8b040), QColor(0xe04848)};
    section.add({Section::tr("Vibrance"), "color", "vibrance", -100, 100, 0.01, 0, track});
    section.add({Section::tr("Saturation"), "color", "saturation", -100, 100, 0.01, 1, track});
}

void add_presence_sliders(Section& section) {
    section.add({Section::tr("Clarity"), "tone", "clarity"});
    section.add({Section::tr("Dehaze"), "tone", "dehaze"});
}

void add_sharpening_slider(Section& section) {
    section.add({Section::tr("Sharpening"), "unsharp", "amount", 0, 150, 0.02});
}

void add_noise_sliders(Section& section) {
    section.add({Section::tr("Noise"), "denoise", "strength", 0, 100});
    section.add({Section::tr("Colour noise"), "denoise", "color", 0, 100});
}

}  // namespace warpshop
