// What a JPEG file holds beside the pixels of its first picture.

#include <cmath>
#include <numeric>

#include "app/files/codecs/libjpeg.h"
#include "app/files/file_error.h"
#include "app/files/metadata/exif.h"
#include "app/files/metadata/iptc.h"
#include "app/files/owned.h"

namespace warpshop {
namespace {

/// The quality whose table of brightness steps is nearest to the file's.
int estimate_quality(const jpeg_decompress_struct& decoder) {
    const JQUANT_TBL* table = decoder.quant_tbl_ptrs[0];
    if (table == nullptr) return 0;
    const auto total = [](const JQUANT_TBL& steps) {
        return std::reduce(std::begin(steps.quantval), std::end(steps.quantval), 0);
    };
    jpeg_compress_struct encoder{};
    encoder.err = decoder.err;
    const Owned<jpeg_compress_struct, jpeg_destroy_compress> owner(&encoder);
    jpeg_create_compress(&encoder);
    for (int quality = 1; quality < 100; ++quality) {
        jpeg_set_quality(&encoder, quality, TRUE);
        if (total(*encoder.quant_tbl_ptrs[0]) <= total(*table)) return quality;
    }
    return 100;
}

/// A multi-picture index also lists mere previews. These types are panoramas, stereo pairs and other angles.
bool lists_further_views(QByteArrayView index) {
    for (const char type : {'\1', '\2', '\3'}) {
        const QByteArray big_endian = QByteArray("\2\0", 2) + type;
        const QByteArray little_endian = type + QByteArray("\0\2", 2);
        if (index.contains((index.startsWith("MM") ? big_endian : little_endian))) return true;
    }
    return false;
}

void read_marker(int marker, QByteArrayView segment, Reading& reading) {
    Metadata& metadata = reading.picture.metadata;
    if (marker == JPEG_COM) {
        const QByteArray text = segment.toByteArray().split('\0').first();
        metadata.texts += {"Comment", text.isValidUtf8() ? QString::fromUtf8(text) : QString::fromLatin1(text)};
    } else if (segment.startsWith(exif_prefix)) {
        if (!metadata.exif) read_exif(segment, metadata);
    } else if (segment.startsWith(xmp_prefix)) {
        metadata.xmp = segment.sliced(xmp_prefix.size()).toByteArray();
    } else if (segment.startsWith("http://ns.adobe.com/xmp/extension/")) {
        reading.omit(Omission::Kind::tags,
                     FileText::tr("The original's extended XMP, such as a depth map, is not kept."));
    } else if (segment.startsWith(QByteArrayView("MPF", 4))) {
        if (lists_further_views(segment.sliced(4))) reading.omit_further_pages();
    } else if (marker == credentials_marker && segment.contains("c2pa")) {
        reading.omit_credentials();
    } else if (marker == photoshop_marker && metadata.iptc.isEmpty() && reading.wants_pixels) {
        const std::optional<QByteArray> iptc = iptc_of_jpeg(reading.file);
        if (!iptc) reading.omit(Omission::Kind::tags, FileText::tr("The IPTC metadata is damaged and is left out."));
        metadata.iptc = iptc.value_or(QByteArray());
    }
}

}  // namespace

void read_jpeg_markers(jpeg_decompress_struct& decoder, Reading& reading) {
    Metadata& metadata = reading.picture.metadata;
    for (jpeg_saved_marker_ptr marker = decoder.marker_list; marker != nullptr; marker = marker->next) {
        read_marker(marker->marker, QByteArrayView(marker->data, marker->data_length), reading);
    }
    JOCTET* profile = nullptr;
    unsigned size = 0;
    if (jpeg_read_icc_profile(&decoder, &profile, &size) != 0) {
        const Owned<JOCTET, std::free> owner(profile);
        metadata.profile = QByteArrayView(profile, size).toByteArray();
    }
    if (decoder.density_unit == 1 || decoder.density_unit == 2) {
        const double inch = decoder.density_unit == 1 ? 1 : 2.54;
        metadata.resolution = {decoder.X_density * inch, decoder.Y_density * inch};
    } else if (decoder.X_density != decoder.Y_density) {
        metadata.resolution = {1.0 * decoder.X_density, 1.0 * decoder.Y_density, true};
    }
    metadata.origin.lossy = true;
    metadata.origin.quality = estimate_quality(decoder);
}

void survey_jpeg_trailer(QByteArrayView trailer, Reading& reading) {
    for (const char* mark : {"hdr-gain-map", "HDRGainMap", "hdrgainmap", "urn:iso:std:iso:ts:21496"}) {
        if (trailer.contains(mark)) reading.omit_gain_map();
    }
    if (trailer.contains("ftyp") && trailer.contains("moov")) {
        reading.omit(Omission::Kind::content, FileText::tr("The original's video (a motion photo) is not kept."));
    }
}

}  // namespace warpshop
