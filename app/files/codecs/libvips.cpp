#include "app/files/codecs/libvips.h"

#include <mutex>

#include "app/files/codecs/row_importer.h"
#include "app/files/file_error.h"

namespace warpshop {
namespace {

/// libvips keeps one log for all threads, so this is no more than the detail of a message.
std::string take_vips_error() {
    const Owned<char, g_free> log(vips_error_buffer_copy());
    const QString first = QString::fromUtf8(log.get()).section(u'\n', 0, 0);
    const QString cause = first.section(": ", 1).trimmed();
    return cause.isEmpty() ? "the codec gave no reason" : cause.toStdString();
}

void check_decoded(int status) {
    if (status == 0) return;
    const std::string cause = take_vips_error();
    if (cause.find("out of memory") != std::string::npos) throw std::bad_alloc();
    throw Damaged(cause);
}

/// On first use, because loading its modules takes as long as decoding a photograph.
void start_vips() {
    static std::once_flag once;
    std::call_once(once, [] {
        g_log_set_handler(
            "VIPS", G_LOG_LEVEL_WARNING, [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {}, nullptr);
        if (VIPS_INIT("warpshop") != 0) throw Error("libvips cannot start: " + take_vips_error());
        vips_cache_set_max(0);
        vips_operation_block_set("VipsForeignLoad", TRUE);
        for (const char* loader : {"VipsForeignLoadPngSource", "VipsForeignLoadTiffSource", "VipsForeignLoadWebpSource",
                                   "VipsForeignLoadNsgifSource"}) {
            vips_operation_block_set(loader, FALSE);
        }
    });
    // An operation that succeeds may leave lines behind.
    vips_error_clear();
}

template <class Operation, class... Arguments>
void apply_vips(VipsPicture& image, Operation operation, Arguments... arguments) {
    VipsImage* result = nullptr;
    check_decoded(operation(image.get(), &result, arguments..., nullptr));
    image.reset(result);
}

/// Lab as floats. The depth is that of the picture that it will make.
StoredLayout unpack_lab(VipsPicture& image) {
    const bool packed = image->Coding == VIPS_CODING_LABQ;
    apply_vips(image, packed ? vips_LabQ2Lab : vips_LabS2Lab);
    return {ColorModel::lab, packed ? Depth::u8 : Depth::u16, image->Bands};
}

/// Brings the samples to one of our three depths. Signed integers span their whole range, from black to white.
Depth settle_depth(VipsPicture& image) {
    const VipsBandFormat format = image->BandFmt;
    if (format == VIPS_FORMAT_UCHAR) return Depth::u8;
    if (format == VIPS_FORMAT_USHORT) return Depth::u16;
    if (vips_band_format_iscomplex(format) != 0) throw Unsupported("complex-valued TIFF");
    if (format == VIPS_FORMAT_CHAR || format == VIPS_FORMAT_SHORT) {
        const bool narrow = format == VIPS_FORMAT_CHAR;
        apply_vips(image, vips_linear1, 1.0, narrow ? 128.0 : 32768.0);
        apply_vips(image, vips_cast, narrow ? VIPS_FORMAT_UCHAR : VIPS_FORMAT_USHORT);
        return narrow ? Depth::u8 : Depth::u16;
    }
    if (vips_band_format_isint(format) != 0) {
        apply_vips(image, vips_linear1, 1.0 / UINT32_MAX, format == VIPS_FORMAT_INT ? 0.5 : 0.0);
    }
    if (image->BandFmt != VIPS_FORMAT_FLOAT) apply_vips(image, vips_cast_float);
    return Depth::f32;
}

StoredLayout settle_layout(VipsPicture& image) {
    const VipsInterpretation type = image->Type;
    if (image->Coding == VIPS_CODING_LABQ || type == VIPS_INTERPRETATION_LABS) return unpack_lab(image);
    if (type == VIPS_INTERPRETATION_LAB) throw Unsupported("floating-point Lab TIFF");
    const bool gray = image->Bands < 3 || type == VIPS_INTERPRETATION_B_W || type == VIPS_INTERPRETATION_GREY16;
    const bool cmyk = image->Bands >= 4 && type == VIPS_INTERPRETATION_CMYK;
    const Depth depth = settle_depth(image);
    return {gray ? ColorModel::gray : cmyk ? ColorModel::cmyk : ColorModel::rgb, depth, image->Bands};
}

}  // namespace

VipsPicture open_with_vips(const char* loader, const Reading& reading) {
    start_vips();
    const Owned<VipsSource, g_object_unref> source(
        vips_source_new_from_memory(reading.file.constData(), reading.file.size()));
    const Owned<VipsOperation, g_object_unref> operation(vips_operation_new(loader));
    check_decoded(operation ? 0 : -1);
    // Our own limits have been checked. From 8.17 on, libvips' would refuse a TIFF strip of more than 50 MB.
    const bool has_limits = g_object_class_find_property(G_OBJECT_GET_CLASS(operation.get()), "unlimited") != nullptr &&
                            std::string_view(loader).starts_with("tiff");
    VipsImage* image = nullptr;
    check_decoded(vips_call(loader, source.get(), &image, "access", VIPS_ACCESS_SEQUENTIAL, "fail_on",
                            VIPS_FAIL_ON_ERROR, has_limits ? "unlimited" : nullptr, TRUE, nullptr));
    return VipsPicture(image);
}

QByteArray vips_blob(const VipsPicture& image, const char* name) {
    const void* data = nullptr;
    size_t size = 0;
    if (vips_image_get_typeof(image.get(), name) == 0 || vips_image_get_blob(image.get(), name, &data, &size) != 0) {
        return {};
    }
    return {static_cast<const char*>(data), static_cast<qsizetype>(size)};
}

void read_vips_blocks(const VipsPicture& image, Reading& reading) {
    reading.picture.metadata.profile = vips_blob(image, VIPS_META_ICC_NAME);
    reading.picture.metadata.xmp = vips_blob(image, VIPS_META_XMP_NAME);
}

void read_vips_pixels(VipsPicture image, Reading& reading, ExtraSample extra) {
    const VipsBandFormat stored = image->BandFmt;
    StoredLayout layout = settle_layout(image);
    layout.extra = extra;
    reading.picture.metadata.origin.signed_samples =
        layout.model != ColorModel::lab && (stored == VIPS_FORMAT_CHAR || stored == VIPS_FORMAT_SHORT);
    if (stored == VIPS_FORMAT_INT || stored == VIPS_FORMAT_UINT) {
        reading.omit(Omission::Kind::content,
                     FileText::tr("The original's 32-bit integers became floats, their whole range 0 to 1."));
    }
    if (!reading.begin(layout.picture_info(image->Xsize, image->Ysize))) return;

    constexpr int strip_height = 16;
    const RowImporter importer(layout, reading);
    const Owned<VipsRegion, g_object_unref> region(vips_region_new(image.get()));
    for (int top = 0; top < image->Ysize; top += strip_height) {
        reading.check_stop();
        const VipsRect strip{0, top, image->Xsize, std::min(strip_height, image->Ysize - top)};
        check_decoded(vips_region_prepare(region.get(), &strip));
        for (int y = top; y < top + strip.height; ++y) importer.store(y, VIPS_REGION_ADDR(region.get(), 0, y));
    }
}

}  // namespace warpshop
