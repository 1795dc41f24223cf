#pragma once

#include <stop_token>

#include "app/files/format.h"
#include "app/files/picture.h"

namespace warpshop {

/// Which metadata to leave out. The colour profile always stays.
enum class Strip { none, gps, all };

struct SaveOptions {
    /// 1 to 100, for JPEG and lossy WebP.
    int quality = 92;
    /// For WebP.
    bool lossless = false;
    /// Converts the pixels from the picture's profile to sRGB.
    bool srgb = false;
    Strip strip = Strip::none;

    friend bool operator==(const SaveOptions&, const SaveOptions&) = default;
};

/// A sentence for each thing that the path's format cannot keep: depth, alpha, colour, profile or metadata.
/// Cheap, and touches no file. Throws UsageError for an extension that cannot be saved.
QStringList save_losses(const QString& path, const ImageInfo& info, const Metadata& metadata,
                        const SaveOptions& options = {});

/// Writes host pixels in the format of the path's extension, with the metadata of the picture that they came from.
/// Either the whole new file or the old one is there afterwards. Safe on several threads at once.
/// Throws UsageError for the extension, Cancelled, or Error naming the file and the cause.
void save_picture(const QString& path, const ImageView& pixels, const Metadata& metadata = {},
                  const SaveOptions& options = {}, const std::stop_token& stop = {});

}  // namespace warpshop
