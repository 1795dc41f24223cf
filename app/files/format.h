#pragma once

#include <QStringList>

namespace warpshop {

/// GIF is opened but not saved.
enum class FileFormat { png, jpeg, tiff, webp, bmp, pnm, gif };

/// `PNG`, `JPEG` and so on.
QString file_format_name(FileFormat format);

/// The format that a path's extension asks for, in any case. Throws UsageError, listing those that can be saved.
FileFormat format_for_saving(const QString& path);
/// Whether format_for_saving accepts the path.
bool can_save_as(const QString& path);

/// Lower case and without the dot.
QStringList openable_extensions();
/// For a file dialog: one entry a format, such as `JPEG (*.jpg *.jpeg)`. An entry's first extension is the usual one.
QStringList save_name_filters();

}  // namespace warpshop
