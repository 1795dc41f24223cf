#include "app/files/metadata/facts.h"

#include <QFile>
#include <QFileInfo>

#include "app/files/metadata/exiv2.h"

namespace warpshop {
namespace {

Facts facts_in(const Exiv2::ExifData& fields) {
    const auto number = [&](Exiv2::ExifData::const_iterator field) -> double {
        return field != fields.end() && field->count() > 0 ? field->toFloat(0) : 0;
    };
    const auto words = [&](Exiv2::ExifData::const_iterator field) {
        return field != fields.end() ? text_of(field->print(&fields)).remove(QChar()).simplified() : QString();
    };
    const auto named = [&](const char* key, const char* otherwise) {
        const auto field = fields.findKey(Exiv2::ExifKey(key));
        return field != fields.end() ? field : fields.findKey(Exiv2::ExifKey(otherwise));
    };
    const QString lens = words(fields.findKey(Exiv2::ExifKey("Exif.Photo.LensModel")));
    const double iso = words(Exiv2::isoSpeed(fields)).toDouble();
    return {.camera = words(Exiv2::model(fields)),
            .lens = lens.isEmpty() ? words(Exiv2::lensName(fields)) : lens,
            .seconds = number(Exiv2::exposureTime(fields)),
            .f_number = number(Exiv2::fNumber(fields)),
            .focal_length = number(Exiv2::focalLength(fields)),
            .iso = iso > 0 ? iso : number(fields.findKey(Exiv2::ExifKey("Exif.PanasonicRaw.ISOSpeed"))),
            .taken = QDateTime::fromString(words(named("Exif.Photo.DateTimeOriginal", "Exif.Image.DateTimeOriginal")),
                                           "yyyy:MM:dd hh:mm:ss")};
}

std::optional<Facts> facts_in(const QByteArray& file) {
    QByteArray xmp;
    std::optional<Facts> facts = with_exiv2([&] {
        const auto image = Exiv2::ImageFactory::open(exiv2_bytes(file), file.size());
        image->readMetadata();
        xmp = QByteArray::fromStdString(image->xmpPacket());
        return facts_in(image->exifData());
    });
    if (facts) facts->rating = rating_in(xmp).value_or(Rating());
    return facts;
}

}  // namespace

QString Facts::exposure() const {
    QStringList parts;
    if (seconds > 0)
        parts += seconds < 0.3 ? QString("1/%1 s").arg(qRound(1 / seconds)) : QString("%1 s").arg(seconds, 0, 'g', 4);
    if (f_number > 0) parts += QString("f/%1").arg(f_number, 0, 'g', 2);
    if (iso > 0) parts += QString("ISO %1").arg(iso, 0, 'f', 0);
    if (focal_length > 0) parts += QString("%1 mm").arg(focal_length, 0, 'g', focal_length < 100 ? 3 : 4);
    return parts.join("   ");
}

Facts facts_of(const QString& path) {
    constexpr qint64 head_bytes = qint64{256} << 10;
    constexpr qint64 most_bytes = qint64{256} << 20;
    const QFileInfo entry(path);
    QFile file(path);
    std::optional<Facts> facts;
    if (entry.isFile() && file.open(QIODevice::ReadOnly)) {
        const QByteArray head = file.read(head_bytes);
        facts = facts_in(head);
        // A JPEG has all before its pixels, and a camera its date. Other files may keep both at their end.
        const bool is_all = facts && (facts->taken.isValid() || head.startsWith("\xff\xd8"));
        if (!is_all && !file.atEnd() && file.size() <= most_bytes && file.seek(0)) facts = facts_in(file.readAll());
    }
    if (!facts) facts.emplace();
    if (!facts->taken.isValid()) facts->taken = entry.lastModified();
    return *facts;
}

}  // namespace warpshop
