#pragma once

#include "app/files/codecs/reading.h"
#include "app/files/codecs/writing.h"

namespace warpshop {

/// HEIC and AVIF share a container of boxes.

/// The main brand, the version and the compatible brands, four bytes each.
QByteArrayView brands_of(QByteArrayView head);
/// Records what the file holds beside its main picture. Throws CutOff.
void survey_heif_container(Reading& reading);

inline constexpr int avif_deep_bits = 12;
void write_avif(const Writing& writing, QIODevice& file);

}  // namespace warpshop
