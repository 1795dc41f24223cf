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
constexpr char unit_is_metre = 1;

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

QByteArray exif_and_resolution_chunks(const Metadata& metadata) {
    QByteArray chunks = metadata.exif.isEmpty() ? QByteArray() : make_chunk("eXIf", metadata.exif);
    if (metadata.x_dpi <= 0 || metadata.y_dpi <= 0) return chunks;
    QByteArray resolution = QByteArray(8, 0) + unit_is_metre;
    qToBigEndian(pixels_a_metre(metadata.x_dpi), resolution.data());
    qToBigEndian(pixels_a_metre(metadata.y_dpi), resolution.data() + 4);
    return chunks + make_chunk("pHYs", resolution);
}

struct PngChunk {
    QByteArray type;
    QByteArrayView data;
    QByteArrayView whole;

    bool is_intact() const { return checksum(whole.sliced(4, data.size() + 4)) == png_number(whole, data.size() + 8); }
};

/// Moves `rest` past its first chunk.
PngChunk take_chunk(QByteArrayView& rest) {
    if (rest.size() < chunk_frame || png_number(rest, 0) > rest.size() - chunk_frame) throw CutOff();
    const qsizetype size = png_number(rest, 0);
    const QByteArrayView whole = rest.first(size + chunk_frame);
    rest = rest.sliced(whole.size());
    return {whole.sliced(4, 4).toByteArray(), whole.sliced(8, size), whole};
}

/// What libvips does not report: a missing end, a bad checksum in the last rows, animation, and EXIF after the pixels.
Metadata survey_chunks(Reading& reading) {
    Metadata found;
    for (QByteArrayView rest = reading.bytes().sliced(std::min(signature_size, reading.bytes().size()));;) {
        const PngChunk chunk = take_chunk(rest);
        const QByteArray& type = chunk.type;
        const QByteArrayView data = chunk.data;
        if (type == "IEND") return found;
        if (type == "IHDR" && data.size() >= 8) reading.check_size(png_number(data, 0), png_number(data, 4));
        if (type == "acTL" && data.size() >= 4 && png_number(data, 0) > 1) reading.note_further_pages();
        if (type == "eXIf") found.exif = without_exif_prefix(data);
        if (type == "pHYs" && data.size() == 9 && data[8] == unit_is_metre) {
            found.x_dpi = dpi_of_pixels_a_metre(png_number(data, 0));
            found.y_dpi = dpi_of_pixels_a_metre(png_number(data, 4));
        }
        if (type == "IDAT" && reading.wants_pixels && !chunk.is_intact())
            throw Damaged("the pixels' checksum is wrong");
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
    write_all(file, QByteArrayView(png).first(signature_size));
    for (QByteArrayView rest = QByteArrayView(png).sliced(signature_size); !rest.isEmpty();) {
        const PngChunk chunk = take_chunk(rest);
        // libvips 8.16 makes up EXIF that would hide the picture's, and gives both axes the same resolution.
        if (chunk.type != "eXIf" && chunk.type != "pHYs") write_all(file, chunk.whole);
        if (chunk.type == "IHDR") write_all(file, exif_and_resolution_chunks(writing.metadata));
    }
}

}  // namespace warpshop
