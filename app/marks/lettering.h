#pragma once

#include <QStringList>

#include "gpu/filters/overlay/stamp.h"

namespace warpshop {

// Pango sets the text, since Qt's fonts need a display and the command line has none. See overlay::Application.

Point measure_lettering(const filters::overlay::Lettering& lettering);
std::shared_ptr<const filters::overlay::Stamp> write_lettering(const filters::overlay::Lettering& lettering);

/// Sorted.
QStringList font_families();

}  // namespace warpshop
