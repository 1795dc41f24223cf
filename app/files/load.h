#pragma once

#include <cstdint>
#include <stop_token>

#include "app/files/format.h"
#include "app/files/picture.h"

namespace warpshop {

struct LoadOptions {
    uint64_t max_pixels = default_max_pixels;
    std::stop_token stop = {};
    /// Fills in the origin's fingerprint; that of a deferred JPEG has no pixels.
    bool hashes = false;
    /// Gets the upright picture that a RAW file embeds, in sRGB, before the slow decoding begins.
    std::function<void(const Image&)> on_preview = {};
    /// A plain JPEG is checked as ever, but its pixels are left to another decoder.
    bool defers_jpeg = false;
    /// If not 0, the picture is only to be looked at, with about so many pixels on its longer side. A JPEG is then
    /// shrunk as it is decoded, and a RAW gives the camera's preview.
    unsigned enough_pixels = 0;
};

struct FileHeader {
    const FileFormat* format = nullptr;
    /// As load_picture gives it.
    ImageInfo info;
    /// Enough of the picture's for the size of a result.
    std::shared_ptr<const Capture> capture = {};
};

/// Decodes no pixels. Throws Error, naming the file and the cause.
FileHeader probe_picture(const QString& path, const LoadOptions& options = {});

/// The content decides the format. Safe on several threads at once. Throws Cancelled, or Error naming file and cause.
Picture load_picture(const QString& path, const LoadOptions& options = {});

/// Decodes it with libjpeg after all. Throws Cancelled.
Image decode_deferred(const DeferredJpeg& jpeg, const std::stop_token& stop);

/// Sooner than load_picture for a RAW. Throws as that does.
Fingerprint fingerprint_of(const QString& path, const LoadOptions& options = {});
/// The whole of it, also where the pixels are deferred. Throws Cancelled.
Fingerprint fingerprint_of(const Picture& picture, const std::stop_token& stop);

}  // namespace warpshop
