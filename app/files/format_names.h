#pragma once

#include <span>
#include <string>

#include "app/files/format.h"

namespace warpshop {

std::span<const FileFormat* const> all_formats();

/// Such as `PNG, TIFF or JPEG XL`. At least one must be wanted.
std::string format_names(const char* last_joint, bool (*is_wanted)(const FileFormat&));
/// Those that take a quality, and those of them that can also do without loss.
std::string lossy_format_names();
std::string optionally_lossless_format_names();

/// Of the files that cameras write beside a RAW.
const QStringList& twin_extensions();

}  // namespace warpshop
