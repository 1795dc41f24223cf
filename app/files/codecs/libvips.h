#pragma once

// GLib has members called `signals`, which Qt makes a macro.
#pragma push_macro("signals")
#undef signals
#include <vips/vips.h>
#pragma pop_macro("signals")

#include <functional>

#include "app/files/codecs/reading.h"
#include "app/files/codecs/writing.h"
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

/// What `save` writes to its target. The image has integer samples, and of the metadata only the profile.
QByteArray encode_with_vips(const Writing& writing, const std::function<int(VipsImage*, VipsTarget*)>& save);

}  // namespace warpshop
