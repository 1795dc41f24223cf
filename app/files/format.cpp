#include "app/files/format.h"

#include <QFileInfo>
#include <array>

#include "app/files/codecs/reading.h"
#include "app/files/foreign_kinds.h"

namespace warpshop {

extern const FileFormat png_format, jpeg_format, tiff_format, webp_format, bmp_format, pnm_format, gif_format;

namespace {

constexpr std::array formats{&png_format, &jpeg_format, &tiff_format, &webp_format,
                             &bmp_format, &pnm_format,  &gif_format};

QStringList words(const char* text) { return QString::fromLatin1(text).split(u' ', Qt::SkipEmptyParts); }

const FileFormat* find_saved_format(const QString& path) {
    const QString extension = QFileInfo(path).suffix();
    for (const FileFormat* format : formats) {
        if (words(format->saved_as).contains(extension, Qt::CaseInsensitive)) return format;
    }
    return nullptr;
}

}  // namespace

const FileFormat& format_of_content(QByteArrayView head) {
    // First, because some of them also begin like a TIFF file.
    if (const char* kind = foreign_kind(head)) throw Unsupported(kind);
    QStringList names;
    for (const FileFormat* format : formats) {
        if (format->sniff(head)) return *format;
        names += format->name;
    }
    const QString last = names.takeLast();
    throw Error(("it is not a " + names.join(", ") + " or " + last + " picture").toStdString());
}

const FileFormat& format_for_saving(const QString& path) {
    if (const FileFormat* format = find_saved_format(path)) return *format;
    QStringList extensions;
    for (const FileFormat* format : formats) extensions += words(format->saved_as);
    throw UsageError("cannot save '" + path.toStdString() + "': its extension must be one of " +
                     extensions.join(", ").toStdString());
}

bool can_save_as(const QString& path) { return find_saved_format(path) != nullptr; }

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
