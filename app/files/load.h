#pragma once

#include <cstdint>
#include <stop_token>

#include "app/files/format.h"
#include "app/files/picture.h"

namespace warpshop {

inline constexpr uint64_t default_max_pixels = 1'000'000'000;

struct LoadOptions {
    uint64_t max_pixels = default_max_pixels;
    std::stop_token stop = {};
};

struct FileHeader {
    FileFormat format = FileFormat::png;
    /// As load_picture gives it.
    ImageInfo info;
};

/// Reads no pixels. Throws Error, naming the file and the cause.
FileHeader probe_picture(const QString& path, const LoadOptions& options = {});

/// The content decides the format. Safe on several threads at once. Throws Cancelled, or Error naming file and cause.
Picture load_picture(const QString& path, const LoadOptions& options = {});

}  // namespace warpshop
