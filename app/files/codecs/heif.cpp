#include "app/files/codecs/heif.h"

#include <libheif/heif.h>
#include <tbb/parallel_for.h>

#include <QFileInfo>
#include <QtEndian>
#include <mutex>
#include <span>

#include "app/files/codecs/light.h"
#include "app/files/codecs/row_importer.h"
#include "app/files/file_error.h"
#include "app/files/metadata/exif.h"
#include "app/files/owned.h"
#include "gpu/core/pixel.h"

namespace warpshop {
namespace {

using HeifContext = Owned<heif_context, heif_context_free>;
using HeifHandle = Owned<heif_image_handle, heif_image_handle_release>;

/// The first call loads the library's codecs.
HeifContext make_heif_context(uint64_t max_pixels) {
    static std::once_flag once;
    std::call_once(once, [] {
        heif_init(nullptr);
        // The relocatable archive brings its own codecs.
        const QFileInfo own(QFileInfo(QFileInfo("/proc/self/exe").symLinkTarget()).path() + "/../lib/warpshop/heif");
        if (own.isDir()) heif_load_plugins(QFile::encodeName(own.filePath()).constData(), nullptr, nullptr, 0);
    });
    HeifContext context(heif_context_alloc());
    // Only our own limit applies to the picture. Its tiles may reach beyond it.
    const uint64_t padded_pixels = 2 * std::clamp<uint64_t>(max_pixels, default_max_pixels, UINT32_MAX);
#if LIBHEIF_HAVE_VERSION(1, 19, 0)
    heif_security_limits& limits = *heif_context_get_security_limits(context.get());
    limits.max_image_size_pixels = padded_pixels;
    limits.max_memory_block_size = 0;
    limits.max_items = limits.max_children_per_box = UINT16_MAX;
#else
    heif_context_set_maximum_image_size_limit(context.get(), static_cast<int>(std::sqrt(padded_pixels)));
#endif
#if LIBHEIF_HAVE_VERSION(1, 20, 0)
    limits.max_total_memory = 0;
#endif
    return context;
}

heif_error open_heif(const HeifContext& context, const Reading& reading, HeifHandle& handle) {
    heif_error error = heif_context_read_from_memory_without_copy(context.get(), reading.file.constData(),
                                                                  reading.file.size(), nullptr);
    heif_image_handle* primary = nullptr;
    if (error.code == heif_error_Ok) error = heif_context_get_primary_image_handle(context.get(), &primary);
    handle.reset(primary);
    return error;
}

bool is_heic(QByteArrayView head) {
    return std::ranges::any_of(std::array{"hei", "hev", "mif1", "msf1"},
                               [&](const char* brand) { return brands_of(head).contains(brand); });
}

bool states_a_turn(QByteArrayView meta) {
    const qsizetype turn = meta.indexOf("irot");
    return meta.contains("imir") || (turn >= 0 && turn + 4 < meta.size() && meta[turn + 4] != 0);
}

void survey_boxes(Reading& reading) {
    constexpr QByteArrayView credentials("uuid\xd8\xfe\xc3\xd6");
    QByteArrayView rest = reading.file;
    for (bool is_first = true; rest.size() >= 16; is_first = false) {
        uint64_t size = qFromBigEndian<quint32>(rest.data());
        if (size == 1) size = qFromBigEndian<quint64>(rest.data() + 8);
        const QByteArrayView type = rest.sliced(4);
        const bool is_needed = type.startsWith("mdat") || type.startsWith("meta");
        if (is_needed && std::cmp_greater(size, rest.size())) throw CutOff();
        // Phones append data that is no box.
        const bool is_last = size < 8 || std::cmp_greater(size, rest.size());
        const QByteArrayView box = is_last ? rest : rest.first(static_cast<qsizetype>(size));
        if (type.startsWith("meta") && states_a_turn(box)) reading.picture.metadata.origin.is_turned = true;
        if (type.startsWith(credentials)) reading.omit_credentials();
        if (!is_first && !is_needed && box.contains("ftyp")) reading.omit_video();
        rest = rest.sliced(box.size());
    }
}

void check_decoded(const heif_error& error, const Reading& reading) {
    if (error.code == heif_error_Ok) return;
    const std::string version = std::string("the installed libheif ") + heif_get_version();
    if (error.subcode == heif_suberror_Unsupported_codec || error.code == heif_error_Plugin_loading_error) {
        throw Error(version + " has no decoder for it; install its plugin for libde265");
    }
    constexpr uint32_t reads_gain_maps = 0x01120000;
    if (heif_get_version_number() < reads_gain_maps && brands_of(reading.file).contains("tmap")) {
        throw Error(version +
                    " cannot read photographs from iOS 18 on; install libheif 1.19, which installer/bootstrap fetches");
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
}

void read_heif_colors(const heif_image_handle* handle, Reading& reading) {
    QByteArray& profile = reading.picture.metadata.profile;
    heif_color_profile_nclx* stated = nullptr;
    if (const size_t size = heif_image_handle_get_raw_color_profile_size(handle); size > 0) {
        profile.resize(static_cast<qsizetype>(size));
        check_decoded(heif_image_handle_get_raw_color_profile(handle, profile.data()), reading);
    } else if (heif_image_handle_get_nclx_color_profile(handle, &stated).code == heif_error_Ok) {
        const Owned<heif_color_profile_nclx, heif_nclx_color_profile_free> codes(stated);
        state_coded_colors(codes->color_primaries, codes->transfer_characteristics, reading);
    }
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
    const Owned<heif_image, heif_image_release> image(decoded);
    check_decoded(error, reading);
    // Some writers state another size than the pixels have.
    reading.begin(layout.picture_info(heif_image_get_width(decoded, heif_channel_interleaved),
                                      heif_image_get_height(decoded, heif_channel_interleaved)));
    is_deep ? store_heif_pixels<uint16_t>(decoded, layout, reading)
            : store_heif_pixels<uint8_t>(decoded, layout, reading);
}

void read_heif(Reading& reading) {
    if (reading.device == nullptr) survey_heif_container(reading);
    const HeifContext context = make_heif_context(reading.options.max_pixels);
    HeifHandle handle;
    const heif_error opened = open_heif(context, reading, handle);
    if (opened.code != heif_error_Ok) reading.require_whole_file();
    check_decoded(opened, reading);
    const heif_image_handle* primary = handle.get();
    const int width = heif_image_handle_get_width(primary);
    const int height = heif_image_handle_get_height(primary);
    reading.check_size(width, height);
    reading.require_whole_file();

    // libheif turns the picture upright, and the EXIF says the same once more.
    reading.orientation = 1;
    reading.picture.metadata.origin.lossy = true;
    read_heif_metadata(primary, reading);
    read_heif_colors(primary, reading);
    const StoredLayout layout{
        ColorModel::rgb, heif_image_handle_get_luma_bits_per_pixel(primary) > 8 ? Depth::u16 : Depth::u8,
        heif_image_handle_has_alpha_channel(primary) != 0 ? 4 : 3,
        heif_image_handle_is_premultiplied_alpha(primary) != 0 ? ExtraSample::premultiplied_alpha : ExtraSample::alpha};
    if (!reading.begin(layout.picture_info(width, height))) return;
    read_heif_pixels(primary, layout, reading);
    Metadata& metadata = reading.picture.metadata;
    if (metadata.exif && exif_orientation(*metadata.exif) != 1) metadata.origin.is_turned = true;
}

}  // namespace

QByteArrayView brands_of(QByteArrayView head) {
    if (head.size() < 12 || !head.sliced(4).startsWith("ftyp")) return {};
    return head
        .first(std::clamp<qsizetype>(qFromBigEndian<quint32>(head.data()), 12, std::min<qsizetype>(head.size(), 256)))
        .sliced(8);
}

void survey_heif_container(Reading& reading) {
    survey_boxes(reading);
    if (brands_of(reading.file).contains("msf1")) reading.omit_further_pages();
    if (brands_of(reading.file).contains("tmap")) reading.omit_further_maps();
    const HeifContext context = make_heif_context(reading.options.max_pixels);
    HeifHandle handle;
    // Decoding will say what is wrong.
    if (open_heif(context, reading, handle).code != heif_error_Ok) return;
    if (heif_context_get_number_of_top_level_images(context.get()) > 1) reading.omit_further_pages();
    if (heif_image_handle_get_number_of_auxiliary_images(handle.get(), LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA) > 0)
        reading.omit_further_maps();
}

extern const FileFormat heic_format{
    .name = "HEIC", .saved_as = "", .only_opened_as = "heic heif hif", .sniff = is_heic, .read = read_heif};

}  // namespace warpshop
