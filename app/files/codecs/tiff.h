#pragma once

#include "app/files/codecs/writing.h"

namespace warpshop {

/// Whether this TIFF file is a camera's RAW. Throws Damaged.
bool holds_sensor_data(QIODevice& file);

void write_tiff(const Writing& writing, QIODevice& file);

}  // namespace warpshop
