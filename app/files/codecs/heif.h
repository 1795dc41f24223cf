#pragma once

#include <libheif/heif.h>

#include "app/files/codecs/writing.h"

namespace warpshop {

using HeifContext = Owned<heif_context, heif_context_free>;
using HeifHandle = Owned<heif_image_handle, heif_image_handle_release>;
using HeifImage = Owned<heif_image, heif_image_release>;
using HeifCodes = Owned<heif_color_profile_nclx, heif_nclx_color_profile_free>;

/// libheif 1.15 makes the encoder abort at 10.
inline constexpr int avif_deep_bits = 12;

/// The first call loads the library's codecs.
HeifContext make_heif_context();
void write_avif(const Writing& writing, QIODevice& file);

}  // namespace warpshop
