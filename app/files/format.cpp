#include "app/files/format.h"

#include <QFileInfo>
#include <array>
#include <optional>

#include "gpu/core/error.h"

namespace warpshop {
namespace {

struct FormatNames {
    FileFormat format;
    const char* name;
    const char* saved_as;
    const char* only_opened_as;
};

constexpr std::array<FormatNames, 7> formats{{{FileFormat::png, "PNG", "png", ""},
                                              {FileFormat::jpeg, "JPEG", "jpg jpeg jpe jfif", ""},
                                              {FileFormat::tiff, "TIFF", "tif tiff", ""},
                                              {FileFormat::webp, "WebP", "webp", ""},
                                              {FileFormat::bmp, "BMP", "bmp", ""},
                                              {FileFormat::pnm, "PNM", "pnm ppm pgm", "pbm"},
                                              {FileFormat::gif, "GIF", "", "gif"}}};

QStringList words(const char* text) { return QString::fromLatin1(text).split(u' ', Qt::SkipEmptyParts); }

std::optional<FileFormat> find_saved_format(const QString& path) {
    const QString extension = QFileInfo(path).suffix();
    for (const FormatNames& names : formats) {
        if (words(names.saved_as).contains(extension, Qt::CaseInsensitive)) return names.format;
    }
    return std::nullopt;
}

}  // namespace

QString file_format_name(FileFormat format) { return formats.at(static_cast<size_t>(format)).name; }

FileFormat format_for_saving(const QString& path) {
    if (const std::optional<FileFormat> format = find_saved_format(path)) return *format;
    QStringList extensions;
    for (const FormatNames& names : formats) extensions += words(names.saved_as);
    throw UsageError("cannot save '" + path.toStdString() + "': its extension must be one of " +
                     extensions.join(", ").toStdString());
}

bool can_save_as(const QString& path) { return find_saved_format(path).has_value(); }

QStringList openable_extensions() {
    QStringList extensions;
    for (const FormatNames& names : formats) extensions += words(names.saved_as) + words(names.only_opened_as);
    return extensions;
}

QStringList save_name_filters() {
    QStringList filters;
    for (const FormatNames& names : formats) {
        const QStringList extensions = words(names.saved_as);
        if (!extensions.isEmpty()) filters += QStringLiteral("%1 (*.%2)").arg(names.name, extensions.join(" *."));
    }
    return filters;
}

}  // namespace warpshop
