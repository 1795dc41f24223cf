#pragma once

#include <ctime>
#include <map>

#include "app/files/metadata/revision.h"

namespace warpshop {

/// What JPEG files, and some others, put before the block itself.
inline constexpr QByteArrayView exif_prefix("Exif\0\0", 6);

/// Both set the metadata's EXIF, and record what they leave behind. A classic TIFF file is such a block too.
void read_exif(QByteArrayView block, Metadata& metadata);
/// For a BigTIFF, which Exiv2 cannot read: its first page's tags, each with its text if it is one.
void read_exif(const std::map<uint16_t, QByteArray>& tags, Metadata& metadata);

/// As HEIF and JPEG XL hold it, after four bytes that give its offset.
void read_boxed_exif(QByteArrayView box, Metadata& metadata);
/// What LibRaw finds, wherever a camera keeps it. A number is 0 where it finds none.
struct Shot {
    std::string make;
    std::string model;
    float seconds;
    float f_number;
    float focal_length;
    float iso;
    std::time_t time;
};

/// The EXIF, XMP and IPTC of a camera's RAW file, without what describes only the sensor's data. `shot` fills the gaps.
void read_raw_metadata(QByteArrayView file, const Shot& shot, Metadata& metadata);

/// 1 where the fields do not say.
int exif_orientation(const Exif& exif);
Resolution exif_resolution(const Exif& exif);
/// The colours that the fields state, as an ICC profile. Empty for sRGB.
QByteArray exif_profile(const Exif& exif);
QByteArray exif_description(const Exif& exif);
/// A TIFF file's IPTC tag, with its bytes as they lie in the file.
QByteArray tiff_iptc(const Exif& exif);
bool has_tiff_tag(const Exif& exif, uint16_t tag);
bool is_big_endian(const Exif& exif);

/// Null where nothing is left.
std::shared_ptr<const Exif> revise_exif(const Exif& exif, const Revision& revision);
/// For the formats that embed one. Throws Error.
QByteArray exif_block(const Exif& exif);
/// A classic TIFF file with these fields among its own. Throws Error.
QByteArray tiff_with_exif(QByteArray file, const Exif& exif);

}  // namespace warpshop
