#pragma once

#include <stop_token>
#include "app/files/codecs/row_exporter.h"
#include "app/files/picture.h"
#include "app/files/save_options.h"

class QIODevice;

namespace warpshop {

/// Rows and metadata that the format is known to hold.
struct Writing {
    const RowExporter& rows;
    const Metadata& metadata;
    Compression compression;
    /// `rows` heeds it too.
    std::stop_token stop;
};

}  // namespace warpshop
