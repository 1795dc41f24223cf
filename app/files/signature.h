#pragma once

#include <QByteArrayView>

#include "app/files/format.h"

namespace warpshop {

/// The format that a file's first bytes show. Throws Error, naming the kind of file where it is a known one.
FileFormat format_of_content(QByteArrayView bytes);

}  // namespace warpshop
