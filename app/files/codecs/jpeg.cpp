// JPEG goes to libjpeg directly. It then decodes straight into the picture, and tells damage from the harmless
// oddities of cameras, which libvips can only accept or refuse together.

#include <algorithm>
#include <bit>
#include <vector>

#include "app/files/codecs/jpeg_scan.h"
#include "app/files/codecs/libjpeg.h"
#include "app/files/codecs/row_importer.h"
#include "app/files/file_error.h"

namespace warpshop {
namespace {

struct JpegReading {
    Reading& reading;
    bool ran_out = false;
    /// A scan ended well before its data did.
    bool left_data_unread = false;
};

JpegReading& state_of(j_common_ptr codec) { return *static_cast<JpegReading*>(codec->client_data); }

[[noreturn]] void throw_jpeg_error(j_common_ptr codec) {
    if (codec->client_data != nullptr && state_of(codec).ran_out) throw CutOff();
    const int detail = codec->err->msg_parm.i[0];
    switch (codec->err->msg_code) {
        case JERR_OUT_OF_MEMORY:
            throw std::bad_alloc();
        case JERR_BAD_PRECISION:
            throw Unsupported(std::to_string(detail) + "-bit JPEG");
        case JERR_SOF_UNSUPPORTED:
            throw Unsupported("lossless or hierarchical JPEG");
        default:
            throw Damaged(jpeg_message(codec));
    }
}

/// Cameras pad their pixels with zeros or a few other bytes. More is data that a damaged stretch has left unread.
bool is_padding(j_common_ptr codec, const Reading& reading) {
    constexpr int most_stray_bytes = 32;
    const auto* end = reinterpret_cast<const char*>(reinterpret_cast<j_decompress_ptr>(codec)->src->next_input_byte);
    const ptrdiff_t skipped = std::clamp<ptrdiff_t>(codec->err->msg_parm.i[0], 0, end - reading.file.constData());
    return skipped - std::count(end - skipped, end, 0) <= most_stray_bytes;
}

void judge_warning(j_common_ptr codec, int level) {
    if (level >= 0) return;
    Reading& reading = state_of(codec).reading;
    switch (codec->err->msg_code) {
        case JWRN_JPEG_EOF:
            state_of(codec).ran_out = true;
            return;
        case JWRN_ADOBE_XFORM:
        case JWRN_BOGUS_ICC:
        case JWRN_JFIF_MAJOR:
        case JWRN_NOT_SEQUENTIAL:
            return;
        case JWRN_EXTRANEOUS_DATA:
            if (reading.info.width == 0 || state_of(codec).ran_out) return;
            if (const int marker = codec->err->msg_parm.i[1]; !is_padding(codec, reading)) {
                state_of(codec).left_data_unread = marker == JPEG_EOI || (marker & ~7) == JPEG_RST0;
                throw_jpeg_error(codec);
            }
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
    state_of(codec).reading.check_stop();
}

/// For a file that ends without its marker. libjpeg has then warned of any Huffman-coded scan that was cut short.
bool has_every_scan(const jpeg_decompress_struct& decoder) {
    if (decoder.arith_code != 0) return false;
    for (int index = 0; index < decoder.num_components; ++index) {
        if (decoder.comp_info[index].quant_table == nullptr) return false;
        const auto lacks_bits = [](int lowest_known_bit) { return lowest_known_bit != 0; };
        if (decoder.progressive_mode != 0 && std::ranges::any_of(decoder.coef_bits[index], lacks_bits)) return false;
    }
    return true;
}

/// Runs a call of libjpeg's that reads on to the end marker. Some phones put their own data in that marker's place.
void read_to_end(boolean (*call)(j_decompress_ptr), jpeg_decompress_struct& decoder, JpegReading& state) {
    try {
        call(&decoder);
    } catch (const Damaged&) {
        const bool has_all = decoder.input_iMCU_row >= decoder.total_iMCU_rows && has_every_scan(decoder);
        if (!has_all || state.left_data_unread) throw;
        static constexpr std::array<JOCTET, 2> end_marker{0xff, JPEG_EOI};
        decoder.src->next_input_byte = end_marker.data();
        decoder.src->bytes_in_buffer = end_marker.size();
        decoder.unread_marker = 0;
        state.ran_out = true;
        call(&decoder);
    }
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

/// The kind that cameras write, on whose pixels all decoders agree.
bool is_plain(jpeg_decompress_struct& decoder) {
    return decoder.arith_code == 0 && jpeg_has_multiple_scans(&decoder) == 0 &&
           (decoder.jpeg_color_space == JCS_YCbCr || decoder.jpeg_color_space == JCS_GRAYSCALE);
}

/// Reads every code of the scan, and so meets any damage. If libjpeg did not have to, gives the trailer's size.
std::optional<size_t> check_scan(jpeg_decompress_struct& decoder) {
    decoder.scale_denom = DCTSIZE;
    decoder.out_color_space = JCS_GRAYSCALE;
    jpeg_start_decompress(&decoder);
    if (const std::optional<size_t> trailer = bytes_after_flawless_scan(decoder)) return trailer;
    std::vector<JSAMPLE> levels(decoder.output_width);
    for (JSAMPROW row = levels.data(); decoder.output_scanline < decoder.output_height;)
        jpeg_read_scanlines(&decoder, &row, 1);
    return std::nullopt;
}

void read_jpeg(Reading& reading) {
    JpegReading state{reading};
    jpeg_error_mgr errors{};
    jpeg_progress_mgr progress{};
    jpeg_decompress_struct decoder{};
    decoder.err = jpeg_std_error(&errors);
    errors.error_exit = throw_jpeg_error;
    errors.emit_message = judge_warning;
    decoder.client_data = &state;
    const Owned<jpeg_decompress_struct, jpeg_destroy_decompress> owner(&decoder);
    jpeg_create_decompress(&decoder);
    progress.progress_monitor = watch_progress;
    decoder.progress = &progress;

    jpeg_mem_src(&decoder, reinterpret_cast<const uchar*>(reading.file.constData()), reading.file.size());
    for (const int marker : {exif_or_xmp_marker, profile_marker, credentials_marker, photoshop_marker, JPEG_COM}) {
        jpeg_save_markers(&decoder, marker, UINT16_MAX);
    }
    jpeg_read_header(&decoder, TRUE);
    if (decoder.data_precision != 8) throw Unsupported(std::to_string(decoder.data_precision) + "-bit JPEG");
    if (state.ran_out) throw CutOff();
    read_jpeg_markers(decoder, reading);

    const bool gray = decoder.out_color_space == JCS_GRAYSCALE;
    const bool cmyk = decoder.out_color_space == JCS_CMYK;
    if (!gray && !cmyk) decoder.out_color_space = JCS_EXT_RGBA;
    if (reading.options.enough_pixels != 0) {
        const unsigned longer = std::max(decoder.image_width, decoder.image_height);
        decoder.scale_denom = std::bit_floor(std::clamp<unsigned>(longer / reading.options.enough_pixels, 1, DCTSIZE));
    }
    jpeg_calc_output_dimensions(&decoder);
    const ImageInfo info{static_cast<int>(decoder.output_width), static_cast<int>(decoder.output_height),
                         gray ? PixelFormat::gray8 : PixelFormat::rgba8};
    const bool defers = reading.options.defers_jpeg && reading.wants_pixels && is_plain(decoder);
    if (defers) reading.wants_pixels = false;
    if (!reading.begin(info) && !defers) return;

    std::optional<size_t> flawless_trailer;
    if (defers) {
        flawless_trailer = check_scan(decoder);
    } else if (cmyk) {
        read_to_end(jpeg_start_decompress, decoder, state);
        read_cmyk(decoder, RowImporter({ColorModel::cmyk, Depth::u8, 4}, reading));
    } else {
        read_to_end(jpeg_start_decompress, decoder, state);
        for (int y = 0; y < info.height; ++y) {
            JSAMPROW row = reading.picture.image.view().row<JSAMPLE>(y);
            jpeg_read_scanlines(&decoder, &row, 1);
        }
    }
    const bool is_whole = has_every_scan(decoder);
    const size_t bytes_after_pixels = decoder.src->bytes_in_buffer;
    if (!flawless_trailer) read_to_end(jpeg_finish_decompress, decoder, state);
    const bool is_odd = state.ran_out || errors.num_warnings > 0;
    if (defers) reading.picture.deferred = {.file = reading.file, .needs_libjpeg = is_odd};
    const size_t trailer = flawless_trailer.value_or(state.ran_out ? bytes_after_pixels : decoder.src->bytes_in_buffer);
    survey_jpeg_trailer(QByteArrayView(reading.file).last(static_cast<qsizetype>(trailer)), reading);
    if (!state.ran_out) return;
    if (!is_whole) throw CutOff();
    reading.picture.notes += FileText::tr("The JPEG file lacks its end marker, but has all of its pixels.");
}

bool is_jpeg(QByteArrayView head) { return head.startsWith("\xff\xd8\xff"); }

}  // namespace

extern const FileFormat jpeg_format{.name = "JPEG",
                                    .saved_as = "jpg jpeg jpe jfif",
                                    .sniff = is_jpeg,
                                    .read = read_jpeg,
                                    .write = write_jpeg,
                                    .capacity = {.longest_side = JPEG_MAX_DIMENSION,
                                                 .alpha = false,
                                                 .lossy = true,
                                                 .lossless = false,
                                                 .profile = 16'000'000,
                                                 .exif = 65527,
                                                 .xmp = any_size,
                                                 .iptc = 65500,
                                                 .highest_dpi = UINT16_MAX,
                                                 .texts = Capacity::Texts::comment}};

}  // namespace warpshop
