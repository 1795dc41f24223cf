#pragma once

#include <QByteArray>

#include "app/files/codecs/reading.h"
#include "app/files/codecs/writing.h"

/// What libvips does not read of a PNG file, or not alike in every version, and the writing of one.
class QIODevice;

namespace warpshop {

/// Checks that the file is whole, and reads all metadata but an ICC profile. The profile that it sets is the one that
/// the other chunks on colour state.
void survey_png_chunks(Reading& reading);
QByteArray make_chunk(const char* type, const QByteArray& data);

/// The profile, EXIF, XMP, texts and resolution.
QByteArray png_metadata_chunks(const Metadata& metadata);

void write_png(const Writing& writing, QIODevice& file);

}  // namespace warpshop
