#pragma once

#include <QList>
#include <QSize>

#include "app/files/codecs/writing.h"

namespace warpshop {

/// What the directories of a file say, as far as libtiff can read them.
struct TiffContents {
    bool names_a_sensor = false;
    QList<QSize> ordinary_pictures;
};

TiffContents tiff_contents(const QString& path);

void write_tiff(const Writing& writing, QIODevice& file);

}  // namespace warpshop
