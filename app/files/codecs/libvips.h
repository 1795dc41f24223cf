#pragma once

// GLib has members called `signals`, which Qt makes a macro.
#pragma push_macro("signals")
#undef signals
#include <vips/vips.h>
#pragma pop_macro("signals")

#include "app/files/codecs/reading.h"
#include "app/files/owned.h"

namespace warpshop {

using VipsPicture = Owned<VipsImage, g_object_unref>;

/// Runs one of the loaders that we offer, such as `pngload_source`. libvips never sees a path, so it takes no part of
/// a name for an option. Reads the header alone.
VipsPicture open_with_vips(const char* loader, const Reading& reading);

/// Empty where there is none of that name.
QByteArray vips_blob(const VipsPicture& image, const char* name);
/// The profile and XMP.
void read_vips_blocks(const VipsPicture& image, Reading& reading);
/// Decodes everything at once, so that damage anywhere is an error.
void read_vips_pixels(VipsPicture image, Reading& reading, ExtraSample extra = ExtraSample::alpha);

}  // namespace warpshop
