// What a JPEG file holds beside the pixels of its first picture.

#include <QtEndian>
#include <cmath>
#include <map>
#include <numeric>

#include "app/files/codecs/libjpeg.h"
#include "app/files/file_error.h"
#include "app/files/metadata/exif.h"
#include "app/files/metadata/iptc.h"
#include "app/files/metadata/xmp.h"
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

/// A multi-picture index gives each picture a type: previews are of class 1, and panoramas, stereo pairs and other
/// angles of class 2. The first picture is the main one.
void survey_picture_index(QByteArrayView index, Reading& reading) {
    constexpr qsizetype entry_bytes = 16;
    const bool is_big_endian = index.startsWith("MM");
    const auto number = [&](qsizetype at) -> qsizetype {
        if (at + 4 > index.size()) return 0;
        return is_big_endian ? qFromBigEndian<quint32>(index.data() + at)
                             : qFromLittleEndian<quint32>(index.data() + at);
    };
    const qsizetype tag =
        index.indexOf(is_big_endian ? QByteArrayView("\xb0\2\0\7", 4) : QByteArrayView("\2\xb0\7\0", 4));
    if (tag < 0) return;
    const qsizetype end = std::min(number(tag + 8) + number(tag + 4), index.size());
    for (qsizetype entry = number(tag + 8) + entry_bytes; entry < end; entry += entry_bytes) {
        const qsizetype kind = number(entry) >> 16 & 0xff;
        if (kind == 2) reading.omit_further_pages();
        if (kind != 1 && kind != 2) reading.omit_further_maps();
    }
}

void read_further_xmp(const std::map<quint32, QByteArrayView>& pieces, Reading& reading) {
    QByteArray packet;
    for (const auto& [place, piece] : pieces) packet += piece;
    QByteArray& xmp = reading.picture.metadata.xmp;
    if (holds_further_pictures(packet)) reading.omit_further_maps();
    const std::optional<QByteArray> merged = merged_xmp(xmp, packet);
    if (!merged)
        reading.omit(Omission::Kind::tags, FileText::tr("The original's extended XMP is damaged and is left out."));
    xmp = merged.value_or(xmp);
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
    } else if (segment.startsWith("FLIR")) {
        reading.omit(Omission::Kind::content, FileText::tr("The original's temperatures are not kept."));
    } else if (segment.startsWith(QByteArrayView("MPF", 4))) {
        survey_picture_index(segment.sliced(4), reading);
    } else if (marker == credentials_marker && segment.contains("c2pa")) {
        reading.omit_credentials();
    } else if (marker == photoshop_marker && metadata.iptc.isEmpty() && reading.wants_pixels) {
        const std::optional<QByteArray> iptc = iptc_of_file(reading.file);
        if (!iptc) reading.omit(Omission::Kind::tags, FileText::tr("The IPTC metadata is damaged and is left out."));
        metadata.iptc = iptc.value_or(QByteArray());
    }
}

}  // namespace

void read_jpeg_markers(jpeg_decompress_struct& decoder, Reading& reading) {
    Metadata& metadata = reading.picture.metadata;
    constexpr qsizetype piece_start = further_xmp_prefix.size() + md5_digits + 8;
    std::map<quint32, QByteArrayView> further_xmp;
    for (jpeg_saved_marker_ptr marker = decoder.marker_list; marker != nullptr; marker = marker->next) {
        const QByteArrayView segment(marker->data, marker->data_length);
        if (segment.startsWith(further_xmp_prefix) && segment.size() >= piece_start) {
            further_xmp[qFromBigEndian<quint32>(segment.data() + piece_start - 4)] = segment.sliced(piece_start);
        } else {
            read_marker(marker->marker, segment, reading);
        }
    }
    if (!further_xmp.empty() && reading.wants_pixels) read_further_xmp(further_xmp, reading);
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
    if (trailer.contains("ftyp")) reading.omit_video();
    // Google's, Samsung's and Huawei's portraits.
    const QByteArray& xmp = reading.picture.metadata.xmp;
    if (trailer.contains("DepthMap") || trailer.contains("DualShot") || trailer.contains("edof") ||
        (!trailer.isEmpty() && (xmp.contains("/depthmap") || xmp.contains("\"Depth\"")))) {
        reading.omit_further_maps();
    }
}

}  // namespace warpshop
