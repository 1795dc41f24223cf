#include "app/files/metadata/exif.h"

#include <QDateTime>
#include <QtEndian>
#include <cmath>

#include "app/files/file_error.h"
#include "app/files/metadata/exiv2.h"
#include "app/files/metadata/tiff_tags.h"
#include "app/files/profile.h"

namespace warpshop {
namespace {

const Exiv2::Exifdatum* find_field(const Exif& exif, const char* key) {
    const auto field = exif.fields.findKey(Exiv2::ExifKey(key));
    return field != exif.fields.end() && field->count() > 0 ? &*field : nullptr;
}

/// Empty where there is no such field.
std::vector<double> numbers_in(const Exif& exif, const char* key) {
    std::vector<double> numbers;
    const Exiv2::Exifdatum* field = find_field(exif, key);
    for (int index = 0; field != nullptr && index < static_cast<int>(field->count()); ++index) {
        const auto [numerator, denominator] = field->toRational(index);
        // Exiv2's fractions are signed, which the fields that are read here are not.
        numbers.push_back(
            denominator == 0 ? 0 : 1.0 * static_cast<uint32_t>(numerator) / static_cast<uint32_t>(denominator));
    }
    return numbers;
}

double number_in(const Exif& exif, const char* key, double otherwise = 0) {
    const std::vector<double> numbers = numbers_in(exif, key);
    return numbers.empty() ? otherwise : numbers[0];
}

/// TIFF/EP puts the exposure among the picture's own tags, and some RAW files beside the sensor's data.
void gather_exposure(Exif& exif) {
    static const QRegularExpression elsewhere(R"(^(Image|SubImage\d+)$)");
    for (const Exiv2::Exifdatum& field : Exiv2::ExifData(exif.fields)) {
        const uint16_t tag = field.tag();
        // Time, aperture, program, ISO, date; shutter to focal length.
        const bool is_exposure = tag == 0x829a || tag == 0x829d || tag == 0x8822 || tag == 0x8827 || tag == 0x9003 ||
                                 (tag >= 0x9201 && tag <= 0x920a);
        if (!is_exposure || field.count() == 0 ||
            !elsewhere.match(QString::fromStdString(field.groupName())).hasMatch())
            continue;
        const Exiv2::ExifKey usual(tag, "Photo");
        if (exif.fields.findKey(usual) == exif.fields.end()) exif.fields.add(usual, &field.value());
        exif.fields.erase(exif.fields.findKey(Exiv2::ExifKey(field.key())));
    }
}

void fill_gaps(Exif& exif, const Shot& shot) {
    const auto fill = [&](const char* key, bool is_known, const auto& value) {
        if (is_known && find_field(exif, key) == nullptr) exif.fields[key] = value;
    };
    const auto fraction = [](double value) {
        return value > 0 && value < 0.3 ? Exiv2::URational(1, std::lround(1 / value))
                                        : Exiv2::URational(std::lround(value * 10), 10);
    };
    fill("Exif.Image.Make", !shot.make.empty(), shot.make);
    fill("Exif.Image.Model", !shot.model.empty(), shot.model);
    fill("Exif.Photo.ExposureTime", shot.seconds > 0, fraction(shot.seconds));
    fill("Exif.Photo.FNumber", shot.f_number > 0, fraction(shot.f_number));
    fill("Exif.Photo.FocalLength", shot.focal_length > 0, fraction(shot.focal_length));
    fill("Exif.Photo.ISOSpeedRatings", shot.iso > 0, static_cast<uint16_t>(std::clamp(shot.iso, 0.F, 65535.F)));
    fill("Exif.Photo.DateTimeOriginal", shot.time > 0,
         QDateTime::fromSecsSinceEpoch(shot.time).toString("yyyy:MM:dd hh:mm:ss").toStdString());
}

/// Thumbnails and further pages are left behind.
void adopt_fields(Exif exif, Metadata& metadata) {
    static const QRegularExpression other_picture(R"(^(Thumbnail|Image\d+|SubImage\d+|SubThumb\d+|MpfInfo)$)");
    gather_exposure(exif);
    QStringList lost;
    for (auto field = exif.fields.begin(); field != exif.fields.end();) {
        const std::string group = field->groupName();
        const TagRole role = role_of_tag(field->tag());
        const bool is_lost = group == "Image" && (role == TagRole::unknown || field->typeId() == Exiv2::invalidTypeId);
        if (is_lost)
            lost += role == TagRole::map ? QStringLiteral("GeoTIFF") : QString::fromStdString(field->tagName());
        const bool goes = is_lost || other_picture.match(QString::fromStdString(group)).hasMatch();
        field = goes ? exif.fields.erase(field) : std::next(field);
    }
    lost.removeDuplicates();
    if (!lost.isEmpty()) {
        constexpr qsizetype most_named = 8;
        metadata.origin.omissions += {Omission::Kind::tags, FileText::tr("These tags of the original are not kept: %1.")
                                                                .arg(lost.mid(0, most_named).join(", ") +
                                                                     (lost.size() > most_named ? ", …" : ""))};
    }
    metadata.exif = std::make_shared<const Exif>(std::move(exif));
}

}  // namespace

void read_exif(QByteArrayView block, Metadata& metadata) {
    if (block.startsWith(exif_prefix)) block = block.sliced(exif_prefix.size());
    if (block.isEmpty()) return;
    std::optional<Exif> exif = with_exiv2([&] {
        Exif decoded;
        decoded.byte_order = Exiv2::ExifParser::decode(decoded.fields, exiv2_bytes(block), block.size());
        return decoded;
    });
    if (exif) return adopt_fields(std::move(*exif), metadata);
    metadata.origin.omissions += {Omission::Kind::tags, FileText::tr("The EXIF metadata is damaged and is left out.")};
}

void read_exif(const std::map<uint16_t, QByteArray>& tags, Metadata& metadata) {
    constexpr uint16_t photo_link = 34665;
    constexpr uint16_t gps_link = 34853;
    Exif exif;
    for (const auto& [tag, text] : tags) {
        const TagRole role = role_of_tag(tag);
        Exiv2::Exifdatum field(Exiv2::ExifKey(tag, "Image"));
        if (role == TagRole::descriptive && !text.isEmpty()) field = text.toStdString();
        if ((role != TagRole::storage && role != TagRole::layout) || tag == photo_link || tag == gps_link)
            exif.fields.add(field);
    }
    adopt_fields(std::move(exif), metadata);
}

void read_boxed_exif(QByteArrayView box, Metadata& metadata) {
    if (box.size() < 4) return;
    read_exif(box.sliced(std::min(4 + qsizetype{qFromBigEndian<quint32>(box.data())}, box.size())), metadata);
}

void read_raw_metadata(QByteArrayView file, const Shot& shot, Metadata& metadata) {
    std::optional<Exif> exif = with_exiv2([&] {
        const auto image = Exiv2::ImageFactory::open(exiv2_bytes(file), file.size());
        image->readMetadata();
        metadata.xmp = QByteArray::fromStdString(image->xmpPacket());
        metadata.iptc = bytes_of(Exiv2::IptcParser::encode(image->iptcData()));
        return Exif{image->exifData(), image->byteOrder() == Exiv2::bigEndian ? Exiv2::bigEndian : Exiv2::littleEndian};
    });
    if (!exif) {
        metadata.origin.omissions +=
            {Omission::Kind::tags, FileText::tr("The installed Exiv2 cannot read this camera's metadata, so only the "
                                                "camera, the exposure and the date are kept.")};
        exif.emplace();
    }
    gather_exposure(*exif);
    fill_gaps(*exif, shot);
    Exiv2::ExifData& fields = exif->fields;
    for (auto field = fields.begin(); field != fields.end();) {
        const std::string group = field->groupName();
        const bool is_of_sensor = (group == "Image" && role_of_tag(field->tag()) != TagRole::descriptive) ||
                                  group == "PanasonicRaw" || group == "Iop";
        field = is_of_sensor ? fields.erase(field) : std::next(field);
    }
    constexpr uint16_t as_the_profile_says = 0xFFFF;
    fields["Exif.Photo.ColorSpace"] = as_the_profile_says;
    adopt_fields(std::move(*exif), metadata);
}

int exif_orientation(const Exif& exif) {
    return static_cast<int>(std::min(number_in(exif, "Exif.Image.Orientation", 1), 9.0));
}

Resolution exif_resolution(const Exif& exif) {
    const double unit = number_in(exif, "Exif.Image.ResolutionUnit", 2);
    const double an_inch = unit == 2 ? 1 : unit == 3 ? 2.54 : 0;
    return {number_in(exif, "Exif.Image.XResolution") * an_inch, number_in(exif, "Exif.Image.YResolution") * an_inch};
}

QByteArray exif_profile(const Exif& exif) {
    if (number_in(exif, "Exif.Photo.ColorSpace") == 1) return {};
    const Exiv2::Exifdatum* rules = find_field(exif, "Exif.Iop.InteroperabilityIndex");
    if (rules != nullptr && rules->toString().starts_with("R03")) return adobe_rgb_profile();

    ColorStatement colors;
    if (const double gamma = number_in(exif, "Exif.Photo.Gamma"); gamma > 0)
        colors.curve = ColorStatement::Gamma{gamma};
    std::vector<double> table = numbers_in(exif, "Exif.Image.TransferFunction");
    // There is one table, or one for each colour.
    if (table.size() % 3 == 0) table.resize(table.size() / 3);
    if (table.size() > 1) colors.curve = std::vector<uint16_t>(table.begin(), table.end());
    if (const auto white = numbers_in(exif, "Exif.Image.WhitePoint"); white.size() == 2)
        colors.white = {white[0], white[1], 1};
    if (const auto xy = numbers_in(exif, "Exif.Image.PrimaryChromaticities"); xy.size() == 6) {
        colors.primaries = {{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
    }
    return profile_of(colors);
}

QByteArray exif_description(const Exif& exif) {
    const Exiv2::Exifdatum* field = find_field(exif, "Exif.Image.ImageDescription");
    return field != nullptr ? QByteArray::fromStdString(field->toString()) : QByteArray();
}

QByteArray tiff_iptc(const Exif& exif) {
    const Exiv2::Exifdatum* field = find_field(exif, "Exif.Image.IPTCNAA");
    return field != nullptr ? bytes_of(*field, exif.byte_order) : QByteArray();
}

bool has_tiff_tag(const Exif& exif, uint16_t tag) {
    return exif.fields.findKey(Exiv2::ExifKey(tag, "Image")) != exif.fields.end();
}

bool is_big_endian(const Exif& exif) { return exif.byte_order == Exiv2::bigEndian; }

QByteArray exif_block(const Exif& exif) {
    const std::optional<QByteArray> block = with_exiv2([&] {
        Exiv2::Blob blob;
        Exiv2::ExifData fields = exif.fields;
        Exiv2::ExifParser::encode(blob, exif.byte_order, fields);
        return QByteArrayView(blob).toByteArray();
    });
    if (!block) throw Error("the EXIF metadata cannot be written; strip it to save the picture");
    return *block;
}

QByteArray tiff_with_exif(QByteArray file, const Exif& exif) {
    const std::optional<QByteArray> merged = with_exiv2([&] {
        const auto image = Exiv2::ImageFactory::open(reinterpret_cast<Exiv2::byte*>(file.data()), file.size());
        image->readMetadata();
        for (const Exiv2::Exifdatum& field : exif.fields) image->exifData().add(field);
        image->writeMetadata();
        Exiv2::BasicIo& result = image->io();
        return QByteArrayView(result.mmap(), static_cast<qsizetype>(result.size())).toByteArray();
    });
    if (!merged) throw Error("the EXIF metadata cannot be written; strip it to save the picture");
    return *merged;
}

}  // namespace warpshop
