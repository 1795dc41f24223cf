#pragma once

#include <QByteArray>
#include <QString>
#include <functional>
#include <optional>

#include "app/files/file_version.h"

class QIODevice;

namespace warpshop {

/// Replaces a file with what `write` writes, all or nothing, keeping its permissions and following a symbolic link.
/// With `replaced`, it fails if another file than that is there by then; so a version of no file replaces nothing.
/// Returns the new file's version. Throws Error, naming the file and the cause.
FileVersion write_atomically(const QString& path, const std::function<void(QIODevice&)>& write,
                             const std::optional<FileVersion>& replaced = {});
FileVersion write_atomically(const QString& path, const QByteArray& bytes,
                             const std::optional<FileVersion>& replaced = {});
/// If it is there. Throws Error.
void remove_file(const QString& path);

/// Throws the Error that writing there would, where that can be told without writing.
void check_writable(const QString& path);

/// Throws Error with the cause.
void write_all(QIODevice& file, QByteArrayView bytes);

}  // namespace warpshop
