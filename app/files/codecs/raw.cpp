#include <libraw/libraw.h>

#include <QFile>
#include <string_view>

#include "app/files/codecs/raw.h"
#include "app/files/codecs/reading.h"
#include "app/files/codecs/row_importer.h"
#include "app/files/codecs/tiff.h"
#include "app/files/file_error.h"
#include "app/files/metadata/exif.h"
#include "app/files/orientation.h"
#include "app/files/pixel_hash.h"
#include "app/files/raw/description.h"
#include "app/files/raw/lens_profile.h"
#include "app/files/raw/samples.h"
#include "app/files/raw/study.h"

namespace warpshop {

extern const FileFormat jpeg_format;

namespace {

/// Several of LibRaw's decoders take what is missing from a file for black.
class RawBytes final : public LibRaw_buffer_datastream {
public:
    // Older versions ask for a pointer that they could write through, and never do.
    explicit RawBytes(const QByteArray& file)
        : LibRaw_buffer_datastream(const_cast<char*>(file.constData()), file.size()) {}

    int read(void* to, size_t size, size_t count) override {
        // A decoder may ask for one whole block of which the file holds the last part.
        if (size * count > 0 && tell() >= this->size()) missing_ += size * count;
        return LibRaw_buffer_datastream::read(to, size, count);
    }
    int get_char() override {
        const int byte = LibRaw_buffer_datastream::get_char();
        if (byte < 0) ++missing_;
        return byte;
    }

    void forget_missing() { missing_ = 0; }
    /// A reader of bits runs a few bytes ahead.
    bool has_run_out() const { return missing_ > 64; }

private:
    size_t missing_ = 0;
};

std::string camera_name(const LibRaw& raw) {
    return QString("%1 %2").arg(raw.imgdata.idata.make, raw.imgdata.idata.model).trimmed().toStdString();
}

[[noreturn]] void refuse_camera(const LibRaw& raw) {
    const std::string camera = camera_name(raw);
    const bool is_current = LibRaw::versionNumber() >= LIBRAW_MAKE_VERSION(0, 22, 0);
    throw Error(
        std::string("the installed LibRaw ") + LibRaw::version() + " does not know this camera RAW" +
        (camera.empty() ? ", or the file is cut off" : " of the " + camera) +
        (is_current ? "; a newer LibRaw may"
                    : "; install LibRaw 0.22, which installer/bootstrap fetches if micromamba is on PATH") +
        (raw.imgdata.idata.dng_version != 0 ? ", or save it as a DNG of version 1.4" : ", or convert it to DNG"));
}

void check_raw(int status, const LibRaw& raw, const Reading& reading) {
    reading.check_stop();
    if (status == LIBRAW_SUCCESS) return;
    if (status == LIBRAW_UNSUFFICIENT_MEMORY) throw std::bad_alloc();
    if (status == LIBRAW_FILE_UNSUPPORTED || status == LIBRAW_NOT_IMPLEMENTED) refuse_camera(raw);
    if (status == LIBRAW_TOO_BIG) throw Error("it is too large for LibRaw");
    throw Damaged(libraw_strerror(status));
}

/// With no matrix its colours would be the sensor's own, pale and shifted.
bool knows_colors(const LibRaw& raw) {
    const auto& matrix = raw.imgdata.color.rgb_cam;
    return raw.imgdata.idata.colors == 1 || raw.imgdata.idata.dng_version != 0 || matrix[0][0] != 1 ||
           matrix[0][1] != 0;
}

/// Upright, and shrunk if `enough_pixels` is not 0. A file is none the worse for a preview that is missing or damaged.
std::optional<Image> embedded_preview(LibRaw& raw, const LoadOptions& options, int orientation,
                                      unsigned enough_pixels) try {
    if (raw.imgdata.thumbnail.thumb == nullptr && raw.unpack_thumb() != LIBRAW_SUCCESS) return std::nullopt;
    const libraw_thumbnail_t& thumbnail = raw.imgdata.thumbnail;
    Reading preview{
        .file = QByteArray::fromRawData(thumbnail.thumb, thumbnail.tlength),
        .options = {.max_pixels = options.max_pixels, .stop = options.stop, .enough_pixels = enough_pixels}};
    const size_t pitch = size_t{3} * thumbnail.twidth;
    if (thumbnail.tformat == LIBRAW_THUMBNAIL_JPEG && jpeg_format.sniff(preview.file)) {
        jpeg_format.read(preview);
    } else if (thumbnail.tformat == LIBRAW_THUMBNAIL_BITMAP && thumbnail.tlength >= pitch * thumbnail.theight) {
        preview.begin({thumbnail.twidth, thumbnail.theight});
        const RowImporter importer({}, preview);
        for (int y = 0; y < thumbnail.theight; ++y) importer.store(y, thumbnail.thumb + y * pitch);
    } else {
        return std::nullopt;
    }
    if (raw.imgdata.color.ExifColorSpace == LIBRAW_COLORSPACE_AdobeRGB && raw.imgdata.idata.dng_version == 0)
        preview.picture.image.set_colors(profile_colors(adobe_rgb_profile()));
    return turn_upright(std::move(preview.picture.image), orientation);
} catch (const Error&) {
    return std::nullopt;
}

/// In place of the picture, if that is only to be looked at and the preview is large enough.
bool take_preview(LibRaw& raw, int orientation, Reading& reading) {
    const unsigned enough = reading.options.enough_pixels;
    std::optional<Image> preview =
        enough == 0 ? std::nullopt : embedded_preview(raw, reading.options, orientation, enough);
    if (!preview || 2U * std::max(preview->info().width, preview->info().height) < enough) return false;
    if (preview->info().colors != Colors()) reading.picture.metadata.profile = adobe_rgb_profile();
    reading.picture.image = std::move(*preview);
    return true;
}

void set_up(LibRaw& raw, Reading& reading) {
#if LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 21)
    raw.imgdata.rawparams.options &= ~LIBRAW_RAWOPTIONS_CONVERTFLOAT_TO_INT;
#else
    raw.imgdata.params.raw_processing_options &= ~LIBRAW_PROCESSING_CONVERTFLOAT_TO_INT;
#endif
    // For the sensors that LibRaw develops.
    libraw_output_params_t& wishes = raw.imgdata.params;
    wishes.use_camera_wb = 1;
    wishes.output_color = 0;
    // Nothing is clipped, and where a colour saturates the pixel is drawn towards gray, not magenta.
    wishes.highlight = 2;
    raw.set_dataerror_handler([](auto...) {}, nullptr);
    raw.set_progress_handler([](void* stop, LibRaw_progress, int,
                                int) { return static_cast<std::stop_token*>(stop)->stop_requested() ? 1 : 0; },
                             &reading.options.stop);
}

/// Of the mosaic, so that it outlasts any change in how that is developed. Empty for other sensors.
QString mosaic_hash(const LibRaw& raw, int orientation) {
    const libraw_image_sizes_t& sizes = raw.imgdata.sizes;
    auto* const samples = reinterpret_cast<std::byte*>(raw.imgdata.rawdata.raw_image);
    if (samples == nullptr) return {};
    const ImageView mosaic{samples, sizes.raw_pitch, {sizes.raw_width, sizes.raw_height, PixelFormat::gray16}};
    // Not every decoder fills the margins.
    return pixel_hash(part_of(mosaic, sizes.left_margin, sizes.top_margin,
                              std::clamp<int>(sizes.raw_width - sizes.left_margin, 0, sizes.width),
                              std::clamp<int>(sizes.raw_height - sizes.top_margin, 0, sizes.height)),
                      orientation);
}

Shot shot_of(const LibRaw& raw) {
    const libraw_imgother_t& other = raw.imgdata.other;
    return {raw.imgdata.idata.make, raw.imgdata.idata.model, other.shutter,  other.aperture,
            other.focal_len,        other.iso_speed,         other.timestamp};
}

std::string lens_name(const LibRaw& raw) {
    const libraw_lensinfo_t& lens = raw.imgdata.lens;
    return lens.Lens[0] != 0 ? lens.Lens : lens.makernotes.Lens;
}

void describe_header(LibRaw& raw, const DngTags& tags, int orientation, Reading& reading) {
    std::optional<Sensor> sensor = sensor_layout(raw);
    if (sensor) {
        sensor->frame = camera_frame(raw, tags);
        reading.begin(upright_info(info_of_samples(raw, *sensor), orientation));
    } else {
        // Some sensors' pixels are oblong or turned, and are resampled. LibRaw gives that size upright.
        check_raw(raw.adjust_sizes_info_only(), raw, reading);
        reading.begin({raw.imgdata.sizes.iwidth, raw.imgdata.sizes.iheight, PixelFormat::rgba32f});
    }
    reading.picture.metadata.origin.capture = std::make_shared<const Capture>(
        sensor ? upright_capture(*sensor, {}, orientation) : Capture{processed_sensor(reading.info)});
}

/// Fills the picture with the samples as they are stored.
Capture read_samples(LibRaw& raw, const DngTags& tags, int orientation, Reading& reading, Unstated& unstated) {
    const libraw_image_sizes_t& sizes = raw.imgdata.sizes;
    std::optional<Sensor> sensor = sensor_layout(raw);
    if (!sensor) {
        if (raw.have_fpdata() != 0) raw.convertFloatToInt();
        check_raw(raw.dcraw_process(), raw, reading);
        reading.begin({sizes.width, sizes.height, PixelFormat::rgba32f});
        copy_processed(raw, reading.picture.image.view());
        return upright_capture(processed_sensor(reading.info), {}, orientation);
    }
    reading.begin(info_of_samples(raw, *sensor));
    sensor->frame = camera_frame(raw, tags);
    unstated.white = !read_colors(raw, tags, *sensor);
    const Opcodes opcodes(tags, reading.info, {1.0 * sizes.left_margin, 1.0 * sizes.top_margin});
    if (opcodes.lacks_one)
        reading.picture.notes +=
            FileText::tr("The DNG asks for a correction that Warpshop does not know, and lacks it.");
    copy_samples(raw, tags, opcodes, *sensor, reading.picture.image.view());
    // A linear DNG has been through another program, which may have corrected it.
    const bool is_untouched = sensor->period > 1 || sensor->is_monochrome;
    std::optional<LensProfile> lens = opcodes.lens;
    if (!lens && is_untouched)
        lens = look_up_lens(shot_of(raw), lens_name(raw), reading.picture.metadata.exif.get(), sensor->frame);
    if (lens && !opcodes.lens && !opcodes.areas.empty()) lens->stops = {};
    return upright_capture(*sensor, lens, orientation);
}

void read_raw(Reading& reading) {
    reading.require_whole_file();
    RawBytes bytes(reading.file);
    const auto raw = std::make_unique<LibRaw>();
    set_up(*raw, reading);
    check_raw(raw->open_datastream(&bytes), *raw, reading);
    reading.check_size(raw->imgdata.sizes.width, raw->imgdata.sizes.height);
    if (!knows_colors(*raw)) refuse_camera(*raw);
    constexpr std::array orientations{1, 2, 4, 3, 5, 8, 6, 7};
    const int orientation = orientations.at(raw->imgdata.sizes.flip & 7);
    // It is turned here, to be compared with its preview.
    reading.orientation = 1;
    const bool is_dng = raw->imgdata.idata.dng_version != 0;
    const DngTags tags = is_dng ? DngTags(reading.file) : DngTags();
    if (!reading.wants_pixels) return describe_header(*raw, tags, orientation, reading);

    if (take_preview(*raw, orientation, reading)) return;
    constexpr unsigned enough_to_compare = 300;
    const std::optional<Image> preview = embedded_preview(*raw, reading.options, orientation, enough_to_compare);
    if (preview && reading.options.on_preview) {
        if (const auto whole = embedded_preview(*raw, reading.options, orientation, 0))
            reading.options.on_preview(*whole);
    }
    bytes.forget_missing();
    check_raw(raw->unpack(), *raw, reading);
    if (bytes.has_run_out()) throw CutOff();
    if (raw->error_count() > 0) throw Damaged("its sensor data breaks its own rules");
    Metadata& metadata = reading.picture.metadata;
    if (reading.options.hashes) metadata.origin.fingerprint.pixels = mosaic_hash(*raw, orientation);
    if (reading.wants_only_hash && !metadata.origin.fingerprint.pixels.isEmpty()) return;

    read_raw_metadata(reading.file, shot_of(*raw), metadata);
    Unstated unstated{.baseline_exposure = is_dng ? std::optional(tags.baseline_exposure()) : std::nullopt};
    Capture capture = read_samples(*raw, tags, orientation, reading, unstated);
    const Image& samples = reading.picture.image = turn_upright(std::move(reading.picture.image), orientation);
    study_raw(capture, samples, preview, unstated, reading.options.stop);

    metadata.profile = profile_of(wide_colors(), "Rec. 2020 with the sRGB curve");
    metadata.origin.holds_light = true;
    metadata.origin.is_turned = orientation != 1;
    metadata.origin.capture = std::make_shared<const Capture>(capture);
}

/// These show a RAW also where it is cut off, or too new for LibRaw.
bool is_raw(QByteArrayView head) {
    using namespace std::string_view_literals;
    constexpr std::array<std::pair<qsizetype, std::string_view>, 10> signatures{{{0, "II*\0\x10\0\0\0CR"sv},
                                                                                 {4, "ftypcrx "},
                                                                                 {6, "HEAPCCDR"},
                                                                                 {0, "FUJIFILM"},
                                                                                 {0, "IIRO"},
                                                                                 {0, "IIRS"},
                                                                                 {0, "MMOR"},
                                                                                 {0, "IIU\0"sv},
                                                                                 {0, "\0MRM"sv},
                                                                                 {0, "FOVb"}}};
    return std::ranges::any_of(signatures, [head](const auto& signature) {
        return head.size() > signature.first &&
               head.sliced(signature.first).startsWith(QByteArrayView(signature.second));
    });
}

}  // namespace

bool holds_sensor_data(const QString& path) {
    const TiffContents tiff = tiff_contents(path);
    if (tiff.names_a_sensor) return true;
    const auto raw = std::make_unique<LibRaw>();
    if (raw->open_file(QFile::encodeName(path).constData()) != LIBRAW_SUCCESS) return false;
    // LibRaw would take any deep picture that names a camera for that camera's mosaic.
    return !tiff.ordinary_pictures.contains(QSize(raw->imgdata.sizes.raw_width, raw->imgdata.sizes.raw_height));
}

extern const FileFormat raw_format{
    .name = "camera RAW",
    .saved_as = "",
    .only_opened_as = "dng nef nrw cr2 cr3 crw arw sr2 srf raf orf rw2 rwl pef srw 3fr fff iiq mrw erf mef mos kdc dcr",
    .sniff = is_raw,
    .read = read_raw};

}  // namespace warpshop
