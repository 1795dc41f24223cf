#include "app/files/format.h"

#include <QFileInfo>
#include <array>

#include "app/files/codecs/raw.h"
#include "app/files/codecs/reading.h"
#include "app/files/file_error.h"
#include "app/files/foreign_kinds.h"

namespace warpshop {

extern const FileFormat png_format, jpeg_format, tiff_format, webp_format, bmp_format, pnm_format, gif_format,
    raw_format, heic_format, avif_format, jxl_format, exr_format;

namespace {

constexpr std::array formats{&png_format, &jpeg_format, &tiff_format, &webp_format, &bmp_format, &pnm_format,
                             &gif_format, &avif_format, &heic_format, &jxl_format,  &exr_format, &raw_format};

QStringList words(const char* text) { return QString::fromLatin1(text).split(u' ', Qt::SkipEmptyParts); }

const FileFormat* find_saved_format(const QString& path) {
    const QString extension = QFileInfo(path).suffix();
    for (const FileFormat* format : formats) {
        if (words(format->saved_as).contains(extension, Qt::CaseInsensitive)) return format;
    }
    return nullptr;
}

const FileFormat* find_format_of(QByteArrayView head, const QString& path) {
    // First, because some of them begin like a TIFF file.
    if (raw_format.sniff(head)) return &raw_format;
    if (foreign_kind(head) != nullptr) return nullptr;
    const auto* found = std::ranges::find_if(formats, [head](const FileFormat* format) { return format->sniff(head); });
    const FileFormat* format = found == formats.end() ? nullptr : *found;
    const bool may_be_raw = !path.isEmpty() && (format == nullptr || format == &tiff_format);
    return may_be_raw && holds_sensor_data(path) ? &raw_format : format;
}

}  // namespace

const FileFormat& format_of_content(QByteArrayView head, const QString& path) {
    if (const FileFormat* format = find_format_of(head, path)) return *format;
    if (const char* kind = foreign_kind(head)) throw Unsupported(kind);
    QStringList names;
    for (const FileFormat* format : formats) names += format->name;
    const QString last = names.takeLast();
    throw Error(("it is not a " + names.join(", ") + " or " + last + " picture").toStdString());
}

bool is_raw_file(const QString& path) {
    constexpr qint64 signature_bytes = 256;
    QFile file(disk_path(path));
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly)) return false;
    return find_format_of(file.peek(signature_bytes), file.fileName()) == &raw_format;
}

const FileFormat& format_for_saving(const QString& path) {
    if (const FileFormat* format = find_saved_format(path)) return *format;
    QStringList extensions;
    for (const FileFormat* format : formats) extensions += words(format->saved_as);
    throw UsageError("cannot save '" + path.toStdString() + "': its extension must be one of " +
                     extensions.join(", ").toStdString());
}

bool can_save_as(const QString& path) { return find_saved_format(path) != nullptr; }

QString extension_in_place_of(const QString& path) {
    const QStringList of_cameras = words(raw_format.only_opened_as) + words(heic_format.only_opened_as);
    return of_cameras.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive) ? "jpg" : "png";
}

const QStringList& raw_extensions() {
    static const QStringList extensions = QString(raw_format.only_opened_as).split(' ');
    return extensions;
}

bool is_named_as_raw(const QString& path) { return raw_extensions().contains(QFileInfo(path).suffix().toLower()); }

QStringList openable_extensions() {
    QStringList extensions;
    for (const FileFormat* format : formats) extensions += words(format->saved_as) + words(format->only_opened_as);
    return extensions;
}

QStringList save_name_filters() {
    QStringList filters;
    for (const FileFormat* format : formats) {
        const QStringList extensions = words(format->saved_as);
        if (!extensions.isEmpty()) filters += QStringLiteral("%1 (*.%2)").arg(format->name, extensions.join(" *."));
    }
    return filters;
}

}  // namespace warpshop
