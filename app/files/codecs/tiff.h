#pragma once

#include "app/files/codecs/writing.h"

namespace warpshop {

void write_tiff(const Writing& writing, QIODevice& file);

}  // namespace warpshop
