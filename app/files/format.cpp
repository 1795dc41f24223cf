#include "app/files/format.h"

#include <QFileInfo>
#include <array>

#include "app/files/codecs/raw.h"
#include "app/files/codecs/reading.h"
#include "app/files/file_error.h"
#include "app/files/foreign_kinds.h"
#include "app/files/format_names.h"

namespace warpshop {

#define WARPSHOP_FORMAT(id) extern const FileFormat id##_format;
#include "app/files/codecs/list.inc"
#undef WARPSHOP_FORMAT

namespace {

constexpr std::array formats{
#define WARPSHOP_FORMAT(id) &id##_format,
#include "app/files/codecs/list.inc"
#undef WARPSHOP_FORMAT
};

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
    throw Error("it is not a " + format_names(" or ", [](const FileFormat&) { return true; }) + " picture");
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
    static const QStringList extensions = words(raw_format.only_opened_as);
    return extensions;
}

const QStringList& twin_extensions() {
    static const QStringList extensions = words(jpeg_format.saved_as) + words(heic_format.only_opened_as);
    return extensions;
}

std::span<const FileFormat* const> all_formats() { return formats; }

std::string format_names(const char* last_joint, bool (*is_wanted)(const FileFormat&)) {
    QStringList names;
    for (const FileFormat* format : formats) {
        if (is_wanted(*format)) names += format->name;
    }
    const QString last = names.takeLast();
    return (names.isEmpty() ? last : names.join(", ") + last_joint + last).toStdString();
}

std::string lossy_format_names() {
    return format_names(" and ", [](const FileFormat& format) { return format.capacity.lossy; });
}

std::string optionally_lossless_format_names() {
    return format_names(" and ",
                        [](const FileFormat& format) { return format.capacity.lossy && format.capacity.lossless; });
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
