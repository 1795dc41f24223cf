#include "app/files/codecs/heif.h"

#include <tbb/parallel_for.h>

#include <QFileInfo>
#include <QtEndian>
#include <mutex>
#include <span>

#include "app/files/codecs/light.h"
#include "app/files/codecs/row_importer.h"
#include "app/files/file_error.h"
#include "app/files/metadata/exif.h"
#include "gpu/core/pixel.h"

namespace warpshop {
namespace {

/// The main brand, the version and the compatible brands, four bytes each.
QByteArrayView brands_of(QByteArrayView head) {
    if (head.size() < 12 || !head.sliced(4).startsWith("ftyp")) return {};
    return head
        .first(std::clamp<qsizetype>(qFromBigEndian<quint32>(head.data()), 12, std::min<qsizetype>(head.size(), 256)))
        .sliced(8);
}

bool is_avif(QByteArrayView head) { return brands_of(head).contains("avi"); }

bool is_heic(QByteArrayView head) {
    return std::ranges::any_of(std::array{"hei", "hev", "mif1", "msf1"},
                               [&](const char* brand) { return brands_of(head).contains(brand); });
}

void check_boxes_complete(QByteArrayView file) {
    while (file.size() >= 16) {
        uint64_t size = qFromBigEndian<quint32>(file.data());
        if (size == 1) size = qFromBigEndian<quint64>(file.data() + 8);
        // Phones append data that is no box.
        const bool is_needed = file.sliced(4).startsWith("mdat") || file.sliced(4).startsWith("meta");
        if (is_needed && std::cmp_greater(size, file.size())) throw CutOff();
        if (size < 8 || std::cmp_greater(size, file.size())) return;
        file = file.sliced(static_cast<qsizetype>(size));
    }
}

void check_decoded(const heif_error& error, const Reading& reading) {
    if (error.code == heif_error_Ok) return;
    const std::string version = std::string("the installed libheif ") + heif_get_version();
    if (error.subcode == heif_suberror_Unsupported_codec || error.code == heif_error_Plugin_loading_error) {
        throw Error(version + " has no decoder for it; install its plugins for libde265 and dav1d");
    }
    constexpr uint32_t reads_gain_maps = 0x01120000;
    if (heif_get_version_number() < reads_gain_maps && brands_of(reading.file).contains("tmap")) {
        throw Error(version + " cannot read photographs from iOS 18 on, which need 1.18");
    }
    if (error.code == heif_error_Unsupported_feature || error.code == heif_error_Unsupported_filetype ||
        error.subcode == heif_suberror_Security_limit_exceeded) {
        throw Error(version + " cannot read this kind of file: " + error.message);
    }
    throw Damaged(error.message);
}

void read_heif_metadata(const heif_image_handle* handle, Reading& reading) {
    std::vector<heif_item_id> ids(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, ids.data(), static_cast<int>(ids.size()));
    for (const heif_item_id id : ids) {
        QByteArray block(static_cast<qsizetype>(heif_image_handle_get_metadata_size(handle, id)), 0);
        check_decoded(heif_image_handle_get_metadata(handle, id, block.data()), reading);
        if (std::string_view(heif_image_handle_get_metadata_type(handle, id)) == "Exif")
            read_boxed_exif(block, reading.picture.metadata);
        if (std::string_view(heif_image_handle_get_metadata_content_type(handle, id)) == "application/rdf+xml") {
            // Cameras pad it with zeros.
            reading.picture.metadata.xmp = block.constData();
        }
    }
    if (heif_image_handle_get_number_of_auxiliary_images(handle, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA) > 0 ||
        brands_of(reading.file).contains("tmap")) {
        reading.omit(Omission::Kind::content,
                     FileText::tr("The original's further maps, such as of depth or of HDR gain, are not kept."));
    }
}

/// Gives the number of its transfer curve, or 0 if it has an ICC profile or no statement.
int read_heif_colors(const heif_image_handle* handle, Reading& reading) {
    Metadata& metadata = reading.picture.metadata;
    if (const size_t size = heif_image_handle_get_raw_color_profile_size(handle); size > 0) {
        metadata.profile.resize(static_cast<qsizetype>(size));
        check_decoded(heif_image_handle_get_raw_color_profile(handle, metadata.profile.data()), reading);
        return 0;
    }
    HeifCodes codes;
    heif_color_profile_nclx* stated = nullptr;
    if (heif_image_handle_get_nclx_color_profile(handle, &stated).code == heif_error_Ok) codes.reset(stated);
    if (!codes) return 0;

    constexpr int unspecified = 2;
    constexpr int srgb_transfer = 13;
    const int primaries = codes->color_primaries == unspecified ? 1 : codes->color_primaries;
    const int transfer = codes->transfer_characteristics;
    const auto colors =
        colors_of_codes(primaries, transfer == unspecified || is_hdr_transfer(transfer) ? srgb_transfer : transfer);
    metadata.origin.states_colors = codes->color_primaries != unspecified;
    if (!colors) {
        reading.omit(Omission::Kind::content,
                     FileText::tr("The original's colour space is a rare one, and is taken for sRGB."));
        return 0;
    }
    if (is_hdr_transfer(transfer)) state_linear_light(*colors, metadata);
    if (!is_hdr_transfer(transfer)) metadata.profile = profile_of(*colors);
    return transfer;
}

/// Scales, and does not shift, so that white and opaque are full scale at any depth.
template <class Stored>
void store_heif_pixels(const heif_image* image, const StoredLayout& layout, Reading& reading) {
    int pitch = 0;
    const uint8_t* plane = heif_image_get_plane_readonly(image, heif_channel_interleaved, &pitch);
    const auto top =
        static_cast<float>((1 << heif_image_get_bits_per_pixel_range(image, heif_channel_interleaved)) - 1);
    const RowImporter importer(layout, reading);
    const size_t count = size_t{1} * reading.info.width * layout.channels;
    visit_depth(layout.depth, [&]<class Sample>(Sample) {
        tbb::parallel_for(0, reading.info.height, [&](int y) {
            std::vector<Sample> row(count);
            std::ranges::transform(
                std::span(reinterpret_cast<const Stored*>(plane + ptrdiff_t{pitch} * y), count), row.begin(),
                [top](Stored sample) { return to_sample<Sample>(sample / top * full_scale<Sample>); });
            importer.store(y, row.data());
        });
    });
}

void read_heif_pixels(const heif_image_handle* handle, const StoredLayout& layout, Reading& reading) {
    const bool is_deep = heif_image_handle_get_luma_bits_per_pixel(handle) > 8;
    const heif_chroma deep =
        layout.has_alpha() ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE;
    const heif_chroma shallow = layout.has_alpha() ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
    heif_image* decoded = nullptr;
    const heif_error error =
        heif_decode_image(handle, &decoded, heif_colorspace_RGB, is_deep ? deep : shallow, nullptr);
    const HeifImage image(decoded);
    check_decoded(error, reading);
    // Some writers state another size than the pixels have.
    reading.begin(layout.picture_info(heif_image_get_width(decoded, heif_channel_interleaved),
                                      heif_image_get_height(decoded, heif_channel_interleaved)));
    is_deep ? store_heif_pixels<uint16_t>(decoded, layout, reading)
            : store_heif_pixels<uint8_t>(decoded, layout, reading);
}

void read_heif(Reading& reading) {
    if (reading.device == nullptr) check_boxes_complete(reading.file);
    const HeifContext context = make_heif_context();
    const heif_error opened = heif_context_read_from_memory_without_copy(context.get(), reading.file.constData(),
                                                                         reading.file.size(), nullptr);
    if (opened.code != heif_error_Ok) reading.require_whole_file();
    check_decoded(opened, reading);
    heif_image_handle* primary = nullptr;
    const heif_error found = heif_context_get_primary_image_handle(context.get(), &primary);
    const HeifHandle handle(primary);
    check_decoded(found, reading);
    const int width = heif_image_handle_get_width(primary);
    const int height = heif_image_handle_get_height(primary);
    reading.check_size(width, height);
    reading.require_whole_file();

    // libheif turns the picture upright, and the EXIF says the same once more.
    reading.orientation = 1;
    reading.picture.metadata.origin.lossy = true;
    if (heif_context_get_number_of_top_level_images(context.get()) > 1 || brands_of(reading.file).contains("msf1"))
        reading.omit_further_pages();
    read_heif_metadata(primary, reading);
    const int transfer = read_heif_colors(primary, reading);
    const StoredLayout layout{
        ColorModel::rgb,
        is_hdr_transfer(transfer)                                ? Depth::f32
        : heif_image_handle_get_luma_bits_per_pixel(primary) > 8 ? Depth::u16
                                                                 : Depth::u8,
        heif_image_handle_has_alpha_channel(primary) != 0 ? 4 : 3,
        heif_image_handle_is_premultiplied_alpha(primary) != 0 ? ExtraSample::premultiplied_alpha : ExtraSample::alpha};
    if (!reading.begin(layout.picture_info(width, height))) return;
    read_heif_pixels(primary, layout, reading);
    if (is_hdr_transfer(transfer)) decode_hdr(reading.picture.image.view(), transfer);
    if (reading.picture.metadata.exif && exif_orientation(*reading.picture.metadata.exif) != 1)
        reading.picture.metadata.reframed = true;
}

}  // namespace

HeifContext make_heif_context() {
    static std::once_flag once;
    std::call_once(once, [] {
        heif_init(nullptr);
        // The relocatable archive brings its own codecs.
        const QFileInfo own(QFileInfo(QFileInfo("/proc/self/exe").symLinkTarget()).path() + "/../lib/warpshop/heif");
        if (own.isDir()) heif_load_plugins(QFile::encodeName(own.filePath()).constData(), nullptr, nullptr, 0);
    });
    return HeifContext(heif_context_alloc());
}

extern const FileFormat heic_format{
    .name = "HEIC", .saved_as = "", .only_opened_as = "heic heif hif", .sniff = is_heic, .read = read_heif};

extern const FileFormat avif_format{.name = "AVIF",
                                    .saved_as = "avif",
                                    .sniff = is_avif,
                                    .read = read_heif,
                                    .write = write_avif,
                                    .capacity = {.deepest = Depth::u16,
                                                 .deep_bits = avif_deep_bits,
                                                 .longest_side = 16384,
                                                 .gray = false,
                                                 .lossy = true,
                                                 .lossless = false,
                                                 .exif = any_size,
                                                 .xmp = any_size}};

}  // namespace warpshop
