#pragma once

#include <QByteArrayView>
#include <array>
#include <cstdio>
#include <string>

// After <cstdio>, which they need.
#include <jerror.h>
#include <jpeglib.h>

#include "app/files/codecs/reading.h"
#include "app/files/codecs/writing.h"

namespace warpshop {

inline constexpr int exif_or_xmp_marker = JPEG_APP0 + 1;
inline constexpr int profile_marker = JPEG_APP0 + 2;
inline constexpr int credentials_marker = JPEG_APP0 + 11;
inline constexpr int photoshop_marker = JPEG_APP0 + 13;
inline constexpr QByteArrayView xmp_prefix("http://ns.adobe.com/xap/1.0/\0", 29);

/// What does not fit that one segment follows in these, each with the MD5, the size and its own place in the whole.
inline constexpr QByteArrayView further_xmp_prefix("http://ns.adobe.com/xmp/extension/\0", 35);
inline constexpr qsizetype md5_digits = 32;

inline std::string jpeg_message(j_common_ptr codec) {
    std::array<char, JMSG_LENGTH_MAX> text{};
    codec->err->format_message(codec, text.data());
    return text.data();
}

void read_jpeg_markers(jpeg_decompress_struct& decoder, Reading& reading);
/// Phones append further pictures and videos after the end of the first.
void survey_jpeg_trailer(QByteArrayView trailer, Reading& reading);
void write_jpeg(const Writing& writing, QIODevice& file);
/// Gives another encoder's file the metadata that write_jpeg would.
void write_encoded_jpeg(QByteArrayView encoded, const Metadata& metadata, QIODevice& file);
inline bool jpeg_halves_chroma(int quality) { return quality < 90; }

}  // namespace warpshop
