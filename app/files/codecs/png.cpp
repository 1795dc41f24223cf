#include "app/files/codecs/libvips.h"

#include <zlib.h>

#include <QtEndian>

#include "app/files/atomic_file.h"
#include "app/files/metadata/exif.h"

namespace warpshop {
namespace {

constexpr qsizetype signature_size = 8;
/// Length, type and checksum.
constexpr qsizetype chunk_frame = 12;

quint32 png_number(QByteArrayView bytes, qsizetype offset) { return qFromBigEndian<quint32>(bytes.data() + offset); }

quint32 checksum(QByteArrayView bytes) {
    return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

QByteArray make_chunk(const char* type, const QByteArray& data) {
    QByteArray chunk = QByteArray(4, 0) + type + data + QByteArray(4, 0);
    qToBigEndian(static_cast<quint32>(data.size()), chunk.data());
    qToBigEndian(checksum(QByteArrayView(chunk).sliced(4, data.size() + 4)), chunk.data() + chunk.size() - 4);
    return chunk;
}

/// What libvips does not report: a missing end, a bad checksum in the last rows, animation, and EXIF after the pixels.
Metadata survey_chunks(Reading& reading) {
    Metadata found;
    for (QByteArrayView rest = reading.bytes().sliced(std::min(signature_size, reading.bytes().size()));;) {
        if (rest.size() < chunk_frame || png_number(rest, 0) > rest.size() - chunk_frame) throw CutOff();
        const QByteArray type = rest.sliced(4, 4).toByteArray();
        const QByteArrayView data = rest.sliced(8, png_number(rest, 0));
        if (type == "IEND") return found;
        if (type == "IHDR" && data.size() >= 8) reading.check_size(png_number(data, 0), png_number(data, 4));
        if (type == "acTL" && data.size() >= 4 && png_number(data, 0) > 1) reading.note_further_pages();
        if (type == "eXIf") found.exif = without_exif_prefix(data);
        if (type == "pHYs" && data.size() == 9 && data[8] == 1) {
            found.x_dpi = dpi_of_pixels_a_metre(png_number(data, 0));
            found.y_dpi = dpi_of_pixels_a_metre(png_number(data, 4));
        }
        if (type == "IDAT" && reading.wants_pixels &&
            checksum(rest.sliced(4, data.size() + 4)) != png_number(rest, data.size() + 8)) {
            throw Damaged("the pixels' checksum is wrong");
        }
        rest = rest.sliced(data.size() + chunk_frame);
    }
}

}  // namespace

void read_png(Reading& reading) {
    const Metadata surveyed = survey_chunks(reading);
    VipsPicture image = open_with_vips("pngload_source", reading);
    read_vips_metadata(image, reading);
    Metadata& metadata = reading.picture.metadata;
    metadata.exif = surveyed.exif;
    metadata.x_dpi = surveyed.x_dpi;
    metadata.y_dpi = surveyed.y_dpi;
    read_vips_pixels(std::move(image), reading);
}

void write_png(const Writing& writing, QIODevice& file) {
    const QByteArray png = encode_with_vips(writing, [&](VipsImage* image, VipsTarget* target) {
        return vips_pngsave_target(image, target, "compression", 3, "filter", VIPS_FOREIGN_PNG_FILTER_UP, "bitdepth",
                                   writing.rows.layout().depth == Depth::u8 ? 8 : 16, nullptr);
    });
    const qsizetype header_end = signature_size + chunk_frame + png_number(png, signature_size);
    write_all(file, QByteArrayView(png).first(header_end));
    if (!writing.metadata.exif.isEmpty()) write_all(file, make_chunk("eXIf", writing.metadata.exif));
    write_all(file, QByteArrayView(png).sliced(header_end));
}

}  // namespace warpshop
