#pragma once

#include "ui/photo/section.h"

/// The sliders that the whole picture and a local adjustment both have.
namespace warpshop {

void add_light_sliders(Section& section);
/// For a picture that is no RAW, and for a part of any.
std::array<ValueEditor*, 2> add_white_sliders(Section& section);
void add_saturation_sliders(Section& section);
void add_presence_sliders(Section& section);
void add_sharpening_slider(Section& section);
void add_noise_sliders(Section& section);

QList<QColor> temperature_track();
QList<QColor> tint_track();
QList<QColor> brightness_track(const QColor& middle = {128, 128, 128});

}  // namespace warpshop
