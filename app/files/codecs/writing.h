#pragma once

#include "app/files/codecs/row_exporter.h"
#include "app/files/save.h"

namespace warpshop {

/// Rows and metadata that the format is known to hold.
struct Writing {
    const RowExporter& rows;
    const Metadata& metadata;
    const SaveOptions& options;
    /// `rows` heeds it too.
    std::stop_token stop;
};

}  // namespace warpshop
