#pragma once

#include <QByteArray>
#include <QString>
#include <functional>

class QIODevice;

namespace warpshop {

/// Replaces a file with what `write` writes, all or nothing, keeping its permissions and following a symbolic link.
/// Throws Error, naming the file and the cause.
void write_atomically(const QString& path, const std::function<void(QIODevice&)>& write);
void write_atomically(const QString& path, const QByteArray& bytes);

/// Throws Error with the cause.
void write_all(QIODevice& file, QByteArrayView bytes);

}  // namespace warpshop
