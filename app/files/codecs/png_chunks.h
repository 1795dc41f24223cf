#pragma once

#include <QByteArray>

#include "app/files/codecs/reading.h"

/// What libvips does not read or write of a PNG file, or not alike in every version.
namespace warpshop {

inline constexpr qsizetype png_signature_size = 8;

struct PngChunk {
    QByteArray type;
    QByteArrayView data;
    QByteArrayView whole;
};

/// Moves `rest` past its first chunk. Throws CutOff.
PngChunk take_chunk(QByteArrayView& rest);

/// Checks that the file is whole, and reads all metadata but an ICC profile. The profile that it sets is the one that
/// the other chunks on colour state.
void survey_png_chunks(Reading& reading);
/// EXIF, XMP, texts and resolution.
QByteArray png_metadata_chunks(const Metadata& metadata);

}  // namespace warpshop
