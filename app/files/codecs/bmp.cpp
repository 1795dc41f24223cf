#include <QBuffer>
#include <QDataStream>
#include <QImage>
#include <QImageReader>
#include <QtEndian>
#include <algorithm>
#include <array>
#include <mutex>
#include <span>

#include "app/files/atomic_file.h"
#include "app/files/codecs/reading.h"
#include "app/files/codecs/writing.h"
#include "gpu/core/pixel.h"

namespace warpshop {
namespace {

constexpr quint32 file_header_size = 14;
constexpr quint32 os2_header_size = 12;
constexpr quint32 plain_header_size = 40;
constexpr quint32 v4_header_size = 108;
constexpr quint32 v5_header_size = 124;
constexpr quint32 uncompressed = 0;
constexpr quint32 bit_fields = 3;
constexpr quint32 calibrated_space = 0;
constexpr quint32 embedded_profile = 0x4d424544;
constexpr quint32 srgb_space = 0x73524742;
/// Pixels: the most that Qt reads.
constexpr int64_t largest_bmp = int64_t{16384} * 16384;

template <class T = quint32>
T bmp_field(QByteArrayView bytes, qsizetype offset) {
    if (offset + static_cast<qsizetype>(sizeof(T)) > bytes.size()) throw CutOff();
    return qFromLittleEndian<T>(bytes.data() + offset);
}

/// What Qt's codec does not tell or check: it takes half a file for a whole one.
struct BmpHeader {
    explicit BmpHeader(QByteArrayView bytes)
        : raster(bmp_field(bytes, 10)),
          size(bmp_field(bytes, 14)),
          width(size == os2_header_size ? bmp_field<quint16>(bytes, 18) : bmp_field(bytes, 18)),
          height(size == os2_header_size ? bmp_field<quint16>(bytes, 20)
                                         : std::abs(int64_t{bmp_field<qint32>(bytes, 22)})),
          bits(bmp_field<quint16>(bytes, size == os2_header_size ? 24 : 28)),
          compression(size < plain_header_size ? uncompressed : bmp_field(bytes, 30)) {}

    bool is_run_length() const { return compression == 1 || compression == 2; }

    qsizetype raster;
    qsizetype size;
    int64_t width;
    int64_t height;
    int bits;
    quint32 compression;
};

void check_bmp_complete(QByteArrayView bytes, const BmpHeader& header) {
    // Some programs leave the last row unpadded.
    const int64_t row_bits = header.width * header.bits;
    const int64_t raster_size = header.is_run_length()
                                    ? bmp_field(bytes, 34)
                                    : divide_up(row_bits, 32) * 4 * (header.height - 1) + divide_up(row_bits, 8);
    if (header.raster + raster_size > bytes.size()) throw CutOff();
}

bool has_gray_palette(QByteArrayView bytes, const BmpHeader& header) {
    if (header.bits > 8) return false;
    const qsizetype entry = header.size == os2_header_size ? 3 : 4;
    const qsizetype start = file_header_size + header.size;
    for (qsizetype at = start; at + entry <= std::min(header.raster, start + (entry << header.bits)); at += entry) {
        if (bytes[at] != bytes[at + 1] || bytes[at] != bytes[at + 2]) return false;
    }
    return true;
}

/// The ends of the three axes as XYZ with 30 bits of fraction, and then their gammas with 16.
QByteArray calibrated_profile(QByteArrayView bytes) {
    std::array<cmsCIExyY, 3> points{};
    for (qsizetype axis = 0; axis < 3; ++axis) {
        const auto part = [&](qsizetype index) { return 1.0 * bmp_field<qint32>(bytes, 74 + 12 * axis + 4 * index); };
        const double total = part(0) + part(1) + part(2);
        // Many programs mean sRGB by leaving it all zero.
        if (total <= 0) return {};
        points[axis] = {part(0) / total, part(1) / total, 1};
    }
    return profile_of({.primaries = {points[0], points[1], points[2]},
                       .curve = ColorStatement::Gamma{bmp_field(bytes, 114) / 65536.0}});
}

void read_bmp_metadata(QByteArrayView bytes, const BmpHeader& header, Metadata& metadata) {
    if (header.size >= plain_header_size) {
        metadata.resolution.x = dpi_of_pixels_a_metre(bmp_field<qint32>(bytes, 38));
        metadata.resolution.y = dpi_of_pixels_a_metre(bmp_field<qint32>(bytes, 42));
    }
    if (header.size >= v5_header_size && bmp_field(bytes, 70) == embedded_profile) {
        const qsizetype start = qsizetype{file_header_size} + bmp_field(bytes, 126);
        const qsizetype size = bmp_field(bytes, 130);
        if (start + size > bytes.size()) throw CutOff();
        metadata.profile = bytes.sliced(start, size).toByteArray();
    }
    if (header.size >= v4_header_size && bmp_field(bytes, 70) == calibrated_space)
        metadata.profile = calibrated_profile(bytes);
}

QImage decode_with_qt(QByteArrayView bytes) {
    // Our own limit has been checked; Qt's is 256 MB.
    static std::once_flag once;
    std::call_once(once, [] { QImageReader::setAllocationLimit(0); });
    QByteArray borrowed = QByteArray::fromRawData(bytes.data(), bytes.size());
    QBuffer buffer(&borrowed);
    QImageReader reader(&buffer, "bmp");
    QImage image = reader.read();
    if (image.isNull()) throw Damaged(reader.errorString().toStdString());
    return image;
}

void read_with_qt(Reading& reading) {
    const ImageInfo& info = reading.info;
    const QImage image = decode_with_qt(reading.file);
    if (image.size() != QSize(info.width, info.height)) throw Damaged("its header is not consistent");
    for (int y = 0; y < info.height; ++y) {
        reading.check_stop();
        const QImage row = image.copy(0, y, info.width, 1).convertToFormat(QImage::Format_RGBX8888);
        if (row.isNull()) throw std::bad_alloc();
        const uchar* from = row.constBits();
        const size_t stride = 4 / info.channels();
        for (uchar& sample : std::span(reading.picture.image.view().row<uchar>(y), info.row_bytes())) {
            sample = *from;
            from += stride;
        }
    }
}

/// Red, green, blue and alpha within a pixel of 16 or 32 bits. Alpha is 0 where there is none.
std::array<quint32, 4> channel_masks(QByteArrayView bytes, const BmpHeader& header) {
    const quint32 alpha = header.size >= 56 ? bmp_field(bytes, 66) : 0;
    if (header.compression == bit_fields)
        return {bmp_field(bytes, 54), bmp_field(bytes, 58), bmp_field(bytes, 62), alpha};
    if (header.bits == 16) return {0x7c00, 0x3e0, 0x1f, 0};
    return {0xff0000, 0xff00, 0xff, alpha};
}

/// Qt's codec only shifts a field that is not 8 bits wide: white would become (248, 252, 248).
void read_bit_fields(const BmpHeader& header, const std::array<quint32, 4>& masks, Reading& reading) {
    const QByteArrayView bytes = reading.file;
    const bool bottom_up = bmp_field<qint32>(bytes, 22) > 0;
    const int64_t pitch = round_up(header.width * header.bits / 8, 4);
    std::array<double, 4> scales{};
    std::ranges::transform(masks, scales.begin(), [](quint32 mask) { return mask == 0 ? 0 : 255.0 / mask; });
    for (int y = 0; y < header.height; ++y) {
        reading.check_stop();
        const int64_t row = header.raster + (bottom_up ? header.height - 1 - y : y) * pitch;
        auto* to = reading.picture.image.view().row<Pixel<uint8_t, 4>>(y);
        for (int64_t x = 0; x < header.width; ++x) {
            const quint32 pixel =
                header.bits == 16 ? bmp_field<quint16>(bytes, row + 2 * x) : bmp_field(bytes, row + 4 * x);
            for (int channel = 0; channel < 4; ++channel) {
                to[x].c[channel] = to_sample<uint8_t>(static_cast<float>((pixel & masks[channel]) * scales[channel]));
            }
            if (masks[3] == 0) to[x].c[3] = 255;
        }
    }
}

QByteArray make_bmp_header(const Writing& writing, qint64 raster_size) {
    const int channels = writing.rows.layout().channels;
    const Metadata& metadata = writing.metadata;
    const bool v5 = channels == 4 || !metadata.profile.isEmpty();
    const quint32 header_size = v5 ? v5_header_size : plain_header_size;
    const quint32 palette_entries = channels == 1 ? 256 : 0;
    const quint32 raster = file_header_size + header_size + 4 * palette_entries;
    const qint64 profile = raster + raster_size;

    QByteArray header = "BM";
    QDataStream stream(&header, QIODevice::Append);
    stream.setByteOrder(QDataStream::LittleEndian);
    const auto put = [&](auto... values) { (stream << ... << static_cast<quint32>(values)); };
    put(profile + metadata.profile.size(), 0, raster, header_size, writing.rows.width(), writing.rows.height());
    stream << quint16{1} << static_cast<quint16>(8 * channels);
    put(channels == 4 ? bit_fields : uncompressed, raster_size, pixels_a_metre(metadata.resolution.x),
        pixels_a_metre(metadata.resolution.y), palette_entries, 0);
    if (v5) {
        constexpr int perceptual_intent = 4;
        const bool embeds = !metadata.profile.isEmpty();
        put(0xff0000, 0xff00, 0xff, channels == 4 ? 0xff000000 : 0, embeds ? embedded_profile : srgb_space);
        for (int unused_primaries_and_gammas = 12; unused_primaries_and_gammas-- > 0;) put(0);
        put(perceptual_intent, embeds ? profile - file_header_size : 0, metadata.profile.size(), 0);
    }
    for (quint32 level = 0; level < palette_entries; ++level) put(level * 0x010101);
    return header;
}

void read_bmp(Reading& reading) {
    const QByteArrayView bytes = reading.file;
    const BmpHeader header(bytes);
    if (header.size < os2_header_size || header.size > v5_header_size) throw Damaged("its header has an unknown size");
    reading.check_size(header.width, header.height);
    if (header.compression > bit_fields)
        throw Unsupported("compression " + std::to_string(header.compression) + " BMP");
    if (header.width * header.height > largest_bmp) throw Error("BMP is limited to 268 megapixels");
    check_bmp_complete(bytes, header);
    read_bmp_metadata(bytes, header, reading.picture.metadata);

    const bool packed =
        (header.bits == 16 || header.bits == 32) && header.size >= plain_header_size && !header.is_run_length();
    const std::array masks = packed ? channel_masks(bytes, header) : std::array<quint32, 4>{};
    const PixelFormat format = has_gray_palette(bytes, header) ? PixelFormat::gray8 : PixelFormat::rgba8;
    if (!reading.begin({static_cast<int>(header.width), static_cast<int>(header.height), format, masks[3] != 0}))
        return;
    packed ? read_bit_fields(header, masks, reading) : read_with_qt(reading);
}

/// Qt's writer drops alpha and the profile.
void write_bmp(const Writing& writing, QIODevice& file) {
    const RowExporter& rows = writing.rows;
    const int channels = rows.layout().channels;
    QByteArray row(round_up(static_cast<qsizetype>(rows.row_bytes()), 4), 0);
    write_all(file, make_bmp_header(writing, row.size() * rows.height()));
    for (int y = rows.height() - 1; y >= 0; --y) {
        char* samples = row.data();
        rows.copy(y, samples);
        for (size_t at = 0; channels > 1 && at < rows.row_bytes(); at += channels)
            std::swap(samples[at], samples[at + 2]);
        write_all(file, row);
    }
    write_all(file, writing.metadata.profile);
}

bool is_bmp(QByteArrayView head) { return head.startsWith("BM"); }

}  // namespace

extern const FileFormat bmp_format{.name = "BMP",
                                   .saved_as = "bmp",
                                   .sniff = is_bmp,
                                   .read = read_bmp,
                                   .write = write_bmp,
                                   .capacity = {.pixels = largest_bmp, .highest_dpi = highest_metric_dpi}};

}  // namespace warpshop
