#include "app/files/codecs/png_chunks.h"

#include <zlib.h>

#include <QtEndian>

#include "app/files/codecs/bands.h"
#include "app/files/codecs/light.h"
#include "app/files/file_error.h"
#include "app/files/metadata/exif.h"
#include "app/files/profile.h"

namespace warpshop {
namespace {

/// Length, type and checksum.
constexpr qsizetype chunk_frame = 12;
constexpr char unit_is_metre = 1;
constexpr QLatin1StringView xmp_keyword("XML:com.adobe.xmp");
/// Of all texts together, which may be compressed a thousandfold.
constexpr qsizetype most_text_bytes = qsizetype{32} << 20;

constexpr qsizetype png_signature_size = 8;

struct PngChunk {
    QByteArray type;
    QByteArrayView data;
    QByteArrayView whole;
};

quint32 png_number(QByteArrayView bytes, qsizetype offset) { return qFromBigEndian<quint32>(bytes.data() + offset); }

quint32 checksum(QByteArrayView bytes) {
    return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// Moves `rest` past its first chunk. Throws CutOff.
PngChunk take_chunk(QByteArrayView& rest) {
    if (rest.size() < chunk_frame || png_number(rest, 0) > rest.size() - chunk_frame) throw CutOff();
    const qsizetype size = png_number(rest, 0);
    const QByteArrayView whole = rest.first(size + chunk_frame);
    rest = rest.sliced(whole.size());
    return {whole.sliced(4, 4).toByteArray(), whole.sliced(8, size), whole};
}

bool is_intact(const PngChunk& chunk) {
    return checksum(chunk.whole.sliced(4, chunk.data.size() + 4)) == png_number(chunk.whole, chunk.data.size() + 8);
}

QByteArray text_chunk(const QString& name, const QByteArray& utf8) {
    const bool is_ascii = std::ranges::all_of(utf8, [](char byte) { return byte > 0; });
    if (is_ascii && name != xmp_keyword) return make_chunk("tEXt", name.toLatin1() + '\0' + utf8);
    // Not compressed, in no language, and with no translated keyword.
    return make_chunk("iTXt", name.toLatin1() + QByteArray(5, 0) + utf8);
}

/// Moves `rest` past the next zero, and gives what came before it.
QByteArrayView take_terminated(QByteArrayView& rest) {
    const QByteArrayView text = rest.first(std::ranges::find(rest, '\0') - rest.begin());
    rest = rest.sliced(std::min(text.size() + 1, rest.size()));
    return text;
}

class TextReader {
public:
    explicit TextReader(Reading& reading) : reading_(reading), metadata_(reading.picture.metadata) {}

    void read(const PngChunk& chunk) {
        QByteArrayView rest = chunk.data;
        const QString name = QString::fromLatin1(take_terminated(rest));
        const bool is_utf8 = chunk.type == "iTXt";
        const bool compressed = chunk.type == "zTXt" || (is_utf8 && rest.startsWith('\1'));
        rest = rest.sliced(std::min<qsizetype>(rest.size(), is_utf8 ? 2 : compressed ? 1 : 0));
        for (int language_and_translation = 0; is_utf8 && language_and_translation < 2; ++language_and_translation)
            take_terminated(rest);

        QByteArray text = rest.toByteArray();
        if (compressed) {
            text.resize(std::min(room_, rest.size() * 1032));
            auto size = static_cast<uLongf>(text.size());
            const int status = uncompress(reinterpret_cast<Bytef*>(text.data()), &size,
                                          reinterpret_cast<const Bytef*>(rest.data()), rest.size());
            room_ -= static_cast<qsizetype>(size);
            if (status != Z_OK) return omit(name);
            text = text.first(static_cast<qsizetype>(size));
        }
        if (name == xmp_keyword) {
            metadata_.xmp = text;
        } else if (name.startsWith("Raw profile type ")) {
            read_raw_profile(name, text);
        } else if (!name.contains(QRegularExpression("^(date|exif|icc|jpeg|png|tiff):"))) {
            // Those are ImageMagick's notes on the file that it read.
            metadata_.texts += {name, is_utf8 ? QString::fromUtf8(text) : QString::fromLatin1(text)};
        }
    }

private:
    /// How ImageMagick and GIMP keep other formats' blocks: a line each for name and size, and then hexadecimal digits.
    void read_raw_profile(const QString& name, const QByteArray& text) {
        const QByteArray block = QByteArray::fromHex(text.trimmed().split('\n').mid(2).join());
        const QString kind = name.section(' ', -1).toLower();
        if (kind == "xmp") {
            metadata_.xmp = block;
        } else if (kind == "iptc" && block.startsWith('\x1c')) {
            metadata_.iptc = block;
        } else if (kind != "exif" && kind != "app1") {
            omit(name);
        } else if (!metadata_.exif) {
            read_exif(block, metadata_);
            // Viewers do not turn the picture by it.
            reading_.orientation = 1;
        }
    }

    void omit(const QString& name) {
        reading_.omit(Omission::Kind::tags, FileText::tr("The original's text '%1' is not kept.").arg(name));
    }

    Reading& reading_;
    Metadata& metadata_;
    qsizetype room_ = most_text_bytes;
};

/// sRGB overrides gAMA and cHRM.
QByteArray stated_profile(const QMap<QByteArray, QByteArrayView>& chunks) {
    if (chunks.contains("sRGB")) return {};
    constexpr double unit = 100'000;
    ColorStatement colors;
    if (const QByteArrayView gamma = chunks["gAMA"]; gamma.size() == 4 && png_number(gamma, 0) > 0) {
        colors.curve = ColorStatement::Gamma{unit / png_number(gamma, 0)};
    }
    if (const QByteArrayView points = chunks["cHRM"]; points.size() == 32) {
        const auto point = [&](qsizetype index) {
            return cmsCIExyY{png_number(points, 8 * index) / unit, png_number(points, 8 * index + 4) / unit, 1};
        };
        colors.white = point(0);
        colors.primaries = {point(1), point(2), point(3)};
    }
    return profile_of(colors);
}

Resolution stated_resolution(QByteArrayView chunk) {
    if (chunk.size() != 9) return {};
    const double x = png_number(chunk, 0);
    const double y = png_number(chunk, 4);
    if (chunk[8] == unit_is_metre) return {dpi_of_pixels_a_metre(x), dpi_of_pixels_a_metre(y)};
    return x != y ? Resolution{x, y, true} : Resolution();
}

}  // namespace

QByteArray make_chunk(const char* type, const QByteArray& data) {
    QByteArray chunk = QByteArray(4, 0) + type + data + QByteArray(4, 0);
    qToBigEndian(static_cast<quint32>(data.size()), chunk.data());
    qToBigEndian(checksum(QByteArrayView(chunk).sliced(4, data.size() + 4)), chunk.data() + chunk.size() - 4);
    return chunk;
}

void survey_png_chunks(Reading& reading) {
    Metadata& metadata = reading.picture.metadata;
    TextReader texts(reading);
    QMap<QByteArray, QByteArrayView> chunks;
    QByteArrayView rest = QByteArrayView(reading.file).sliced(std::min(png_signature_size, reading.file.size()));
    for (PngChunk chunk = take_chunk(rest); chunk.type != "IEND"; chunk = take_chunk(rest)) {
        const QByteArray& type = chunk.type;
        chunks[type] = chunk.data;
        if (type == "IHDR" && chunk.data.size() >= 8)
            reading.check_size(png_number(chunk.data, 0), png_number(chunk.data, 4));
        if (type == "IDAT" && reading.wants_pixels && !is_intact(chunk)) throw Damaged("the pixels' checksum is wrong");
        if (type == "tEXt" || type == "zTXt" || type == "iTXt") texts.read(chunk);
    }
    if (chunks["acTL"].size() >= 4 && png_number(chunks["acTL"], 0) > 1) reading.omit_further_pages();
    if (chunks.contains("eXIf")) {
        read_exif(chunks["eXIf"], metadata);
        reading.orientation = 0;
    }
    if (chunks.contains("caBX")) reading.omit_credentials();
    if (chunks.contains("gdAT") || chunks.contains("gmAP")) reading.omit_gain_map();
    for (const char* type : {"sCAL", "pCAL", "oFFs"}) {
        if (chunks.contains(type))
            reading.omit(Omission::Kind::tags,
                         FileText::tr("The original's scale or offset (%1) is not kept.").arg(type));
    }
    metadata.resolution = stated_resolution(chunks["pHYs"]);
    // A profile beside an HDR curve is only a stand-in for programs that know none.
    const QByteArrayView codes = chunks["cICP"];
    if (codes.size() == 4 && (!chunks.contains("iCCP") || is_hdr_transfer(codes[1]))) {
        state_coded_colors(codes[0], codes[1], reading);
    } else if (!chunks.contains("iCCP")) {
        metadata.profile = stated_profile(chunks);
    }
}

QByteArray png_metadata_chunks(const Metadata& metadata) {
    QByteArray chunks;
    // A name, its end, and the only method of compression.
    if (!metadata.profile.isEmpty())
        chunks += make_chunk("iCCP", "icc" + QByteArray(2, 0) + deflated(metadata.profile));
    if (metadata.exif) chunks += make_chunk("eXIf", exif_block(*metadata.exif));
    if (!metadata.xmp.isEmpty()) chunks += text_chunk(xmp_keyword, metadata.xmp);
    for (const NamedText& text : metadata.texts) chunks += text_chunk(text.name, text.text.toUtf8());
    if (!metadata.resolution.is_known()) return chunks;
    QByteArray resolution = QByteArray(8, 0) + unit_is_metre;
    qToBigEndian(pixels_a_metre(metadata.resolution.x), resolution.data());
    qToBigEndian(pixels_a_metre(metadata.resolution.y), resolution.data() + 4);
    return chunks + make_chunk("pHYs", resolution);
}

}  // namespace warpshop
