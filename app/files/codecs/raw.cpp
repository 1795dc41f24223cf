#include <libraw/libraw.h>

#include <QFile>
#include <string_view>

#include "app/files/codecs/raw.h"
#include "app/files/codecs/raw_development.h"
#include "app/files/codecs/reading.h"
#include "app/files/codecs/row_importer.h"
#include "app/files/codecs/tiff.h"
#include "app/files/metadata/exif.h"
#include "app/files/orientation.h"
#include "app/files/pixel_hash.h"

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

/// In the sensor's orientation. A file is none the worse for a preview that is missing or damaged.
std::optional<Image> embedded_preview(LibRaw& raw, const LoadOptions& options) try {
    if (raw.unpack_thumb() != LIBRAW_SUCCESS) return std::nullopt;
    const libraw_thumbnail_t& thumbnail = raw.imgdata.thumbnail;
    Reading preview{.file = QByteArray::fromRawData(thumbnail.thumb, thumbnail.tlength),
                    .options = {.max_pixels = options.max_pixels, .stop = options.stop}};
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
    return std::move(preview.picture.image);
} catch (const Error&) {
    return std::nullopt;
}

void set_up(LibRaw& raw, Reading& reading) {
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

SensorPicture sensor_picture(const LibRaw& raw) {
    const libraw_colordata_t& color = raw.imgdata.color;
    const int colors = raw.imgdata.idata.colors;
    SensorPicture sensor{
        raw.imgdata.image[0], colors, 65535 * *std::min_element(color.pre_mul, color.pre_mul + colors), {}};
    if (!(sensor.white > 0)) throw Damaged("its white balance makes no sense");
    for (size_t row = 0; row < sensor.to_srgb.size(); ++row) sensor.to_srgb.at(row) = std::to_array(color.rgb_cam[row]);
    return sensor;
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

void read_raw(Reading& reading) {
    reading.require_whole_file();
    RawBytes bytes(reading.file);
    const auto raw = std::make_unique<LibRaw>();
    set_up(*raw, reading);
    check_raw(raw->open_datastream(&bytes), *raw, reading);
    const libraw_image_sizes_t& sizes = raw->imgdata.sizes;
    reading.check_size(sizes.width, sizes.height);
    if (!knows_colors(*raw)) refuse_camera(*raw);
    constexpr std::array orientations{1, 2, 4, 3, 5, 8, 6, 7};
    reading.orientation = orientations.at(sizes.flip & 7);
    if (!reading.wants_pixels) {
        // Some sensors' pixels are oblong or turned, and are resampled.
        check_raw(raw->adjust_sizes_info_only(), *raw, reading);
        reading.begin(upright_info({sizes.iwidth, sizes.iheight, PixelFormat::rgba32f}, reading.orientation));
        return;
    }

    std::optional<Image> preview = embedded_preview(*raw, reading.options);
    if (preview) preview = turn_upright(std::move(*preview), reading.orientation);
    if (preview && reading.options.on_preview) reading.options.on_preview(*preview);
    bytes.forget_missing();
    check_raw(raw->unpack(), *raw, reading);
    if (bytes.has_run_out()) throw CutOff();
    if (raw->error_count() > 0) throw Damaged("its sensor data breaks its own rules");
    Metadata& metadata = reading.picture.metadata;
    if (reading.options.hashes) metadata.origin.fingerprint.pixels = mosaic_hash(*raw, reading.orientation);
    if (reading.wants_only_hash && !metadata.origin.fingerprint.pixels.isEmpty()) return;
    check_raw(raw->dcraw_process(), *raw, reading);
    reading.begin({sizes.width, sizes.height, PixelFormat::rgba32f});
    develop(sensor_picture(*raw), preview, reading.picture.image.view());

    read_raw_metadata(reading.file, shot_of(*raw), metadata);
    metadata.profile = profile_of(wide_colors(), "Rec. 2020 with the sRGB curve");
    metadata.origin.holds_light = true;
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
