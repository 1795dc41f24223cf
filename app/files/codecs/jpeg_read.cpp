// JPEG goes to libjpeg directly. It then decodes straight into the picture, and tells damage from the harmless
// oddities of cameras, which libvips can only accept or refuse together.

#include <algorithm>
#include <vector>

#include "app/files/codecs/codecs.h"
#include "app/files/codecs/libjpeg.h"
#include "app/files/codecs/row_importer.h"
#include "app/files/file_error.h"
#include "app/files/metadata/exif.h"
#include "app/files/metadata/iptc.h"

namespace warpshop {
namespace {

[[noreturn]] void throw_jpeg_error(j_common_ptr codec) {
    const int detail = codec->err->msg_parm.i[0];
    switch (codec->err->msg_code) {
        case JERR_OUT_OF_MEMORY:
            throw std::bad_alloc();
        case JERR_BAD_PRECISION:
            throw Unsupported(std::to_string(detail) + "-bit JPEG");
        case JERR_SOF_UNSUPPORTED:
            throw Unsupported("lossless or hierarchical JPEG");
        case JWRN_JPEG_EOF:
            throw CutOff();
        default:
            throw Damaged(jpeg_message(codec));
    }
}

/// Cameras pad their pixels with zeros or a few other bytes. More is data that a damaged stretch has left unread.
bool is_padding(j_common_ptr codec, const Reading& reading) {
    constexpr int most_stray_bytes = 32;
    const auto* end = reinterpret_cast<const char*>(reinterpret_cast<j_decompress_ptr>(codec)->src->next_input_byte);
    const ptrdiff_t skipped = std::clamp<ptrdiff_t>(codec->err->msg_parm.i[0], 0, end - reading.file.data());
    return skipped - std::count(end - skipped, end, 0) <= most_stray_bytes;
}

void judge_warning(j_common_ptr codec, int level) {
    if (level >= 0) return;
    Reading& reading = *static_cast<Reading*>(codec->client_data);
    switch (codec->err->msg_code) {
        case JWRN_ADOBE_XFORM:
        case JWRN_BOGUS_ICC:
        case JWRN_JFIF_MAJOR:
        case JWRN_NOT_SEQUENTIAL:
            return;
        case JWRN_EXTRANEOUS_DATA:
            if (reading.info.width == 0) return;
            if (!is_padding(codec, reading)) throw_jpeg_error(codec);
            if (codec->err->num_warnings++ == 0) {
                reading.picture.notes += FileText::tr("The JPEG data has stray bytes: check the picture for damage.");
            }
            return;
        default:
            throw_jpeg_error(codec);
    }
}

void watch_progress(j_common_ptr codec) {
    // Each scan may pass over the whole picture; encoders write about ten.
    constexpr int most_scans = 500;
    if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number > most_scans) throw Damaged("too many scans");
    static_cast<const Reading*>(codec->client_data)->check_stop();
}

Metadata read_jpeg_metadata(jpeg_decompress_struct& decoder) {
    Metadata metadata;
    for (jpeg_saved_marker_ptr marker = decoder.marker_list; marker != nullptr; marker = marker->next) {
        const QByteArrayView segment(marker->data, marker->data_length);
        if (metadata.exif.isEmpty() && segment.startsWith(exif_prefix)) metadata.exif = without_exif_prefix(segment);
        if (segment.startsWith(xmp_prefix)) metadata.xmp = segment.sliced(xmp_prefix.size()).toByteArray();
        if (metadata.iptc.isEmpty()) metadata.iptc = iptc_of_photoshop_segment(segment);
    }
    JOCTET* profile = nullptr;
    unsigned size = 0;
    if (jpeg_read_icc_profile(&decoder, &profile, &size) != 0) {
        const Owned<JOCTET, std::free> owner(profile);
        metadata.profile = QByteArrayView(profile, size).toByteArray();
    }
    const double inch = decoder.density_unit == 1 ? 1 : decoder.density_unit == 2 ? 2.54 : 0;
    metadata.x_dpi = decoder.X_density * inch;
    metadata.y_dpi = decoder.Y_density * inch;
    return metadata;
}

void read_cmyk(jpeg_decompress_struct& decoder, const RowImporter& importer) {
    std::vector<JSAMPLE> inks(size_t{4} * decoder.output_width);
    for (int y = 0; y < static_cast<int>(decoder.output_height); ++y) {
        JSAMPROW row = inks.data();
        jpeg_read_scanlines(&decoder, &row, 1);
        // Photoshop stores inks inverted, and every other program follows it.
        for (JSAMPLE& ink : inks) ink = static_cast<JSAMPLE>(255 - ink);
        importer.store(y, inks.data());
    }
}

}  // namespace

void read_jpeg(Reading& reading) {
    jpeg_error_mgr errors{};
    jpeg_progress_mgr progress{};
    jpeg_decompress_struct decoder{};
    decoder.err = jpeg_std_error(&errors);
    errors.error_exit = throw_jpeg_error;
    errors.emit_message = judge_warning;
    decoder.client_data = &reading;
    const Owned<jpeg_decompress_struct, jpeg_destroy_decompress> owner(&decoder);
    jpeg_create_decompress(&decoder);
    progress.progress_monitor = watch_progress;
    decoder.progress = &progress;

    jpeg_mem_src(&decoder, reinterpret_cast<const uchar*>(reading.file.data()), reading.file.size());
    for (const int marker : {exif_or_xmp_marker, profile_marker, photoshop_marker}) {
        jpeg_save_markers(&decoder, marker, UINT16_MAX);
    }
    jpeg_read_header(&decoder, TRUE);
    if (decoder.data_precision != 8) throw Unsupported(std::to_string(decoder.data_precision) + "-bit JPEG");
    reading.picture.metadata = read_jpeg_metadata(decoder);

    const bool gray = decoder.out_color_space == JCS_GRAYSCALE;
    const bool cmyk = decoder.out_color_space == JCS_CMYK;
    if (!gray && !cmyk) decoder.out_color_space = JCS_EXT_RGBA;
    const int height = static_cast<int>(decoder.image_height);
    if (!reading.begin(
            {static_cast<int>(decoder.image_width), height, gray ? PixelFormat::gray8 : PixelFormat::rgba8})) {
        return;
    }
    jpeg_start_decompress(&decoder);
    if (cmyk) {
        read_cmyk(decoder, RowImporter({ColorModel::cmyk, Depth::u8, 4}, reading.picture));
    } else {
        for (int y = 0; y < height; ++y) {
            JSAMPROW row = reading.picture.image.view().row<JSAMPLE>(y);
            jpeg_read_scanlines(&decoder, &row, 1);
        }
    }
    jpeg_finish_decompress(&decoder);
}

}  // namespace warpshop
