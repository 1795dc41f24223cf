#pragma once

// GLib has members called `signals`, which Qt makes a macro.
#pragma push_macro("signals")
#undef signals
#include <vips/vips.h>
#pragma pop_macro("signals")

#include <functional>

#include "app/files/codecs/codecs.h"
#include "app/files/owned.h"

namespace warpshop {

using VipsPicture = Owned<VipsImage, g_object_unref>;

/// Runs one of the loaders that we offer, such as `pngload_source`. libvips never sees a path, so it takes no part of
/// a name for an option. Reads the header alone.
VipsPicture open_with_vips(const char* loader, const Reading& reading, VipsFailOn strictness = VIPS_FAIL_ON_ERROR);

/// The profile, EXIF and XMP.
void read_vips_metadata(const VipsPicture& image, Reading& reading);
/// Decodes everything at once, so that damage anywhere is an error.
void read_vips_pixels(VipsPicture image, Reading& reading, bool premultiplied = false);

/// What `save` writes to its target. The image carries the profile, XMP and resolution, but neither EXIF, which
/// libvips would rewrite, nor IPTC, which it would cut short.
QByteArray encode_with_vips(const Writing& writing, const std::function<int(VipsImage*, VipsTarget*)>& save);

}  // namespace warpshop
