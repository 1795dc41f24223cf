#pragma once

#include <optional>
#include <span>
#include <stop_token>

#include "app/files/format.h"
#include "app/files/picture.h"
#include "app/files/save_options.h"
#include "gpu/core/step.h"
#include "gpu/cuda/jpeg.h"

namespace warpshop {

/// The metadata of the picture and its XMP sidecars, as it holds for the result of these steps. Throws UsageError.
Metadata metadata_after(const Picture& picture, std::span<const Step> steps);

/// Finds before any work what would stop the save. Throws UsageError for the extension, and Error for a size that
/// the format cannot hold or a place that cannot be written.
void check_can_save(const QString& path, const ImageInfo& info);

/// A sentence for each thing of the picture, or of the file that it came from, that the saved file would lack.
/// Writes nothing. Throws UsageError for an extension that cannot be saved, or that cannot be lossless as is asked.
QStringList save_losses(const QString& path, const ImageInfo& info, const Metadata& metadata,
                        const SaveOptions& options = {});

/// The depth that the file would have. Throws UsageError for the extension.
Depth saved_depth(const QString& path, const ImageInfo& info, const SaveOptions& options);

/// Writes host pixels in the format of the path's extension, and returns the new file's version. Either the whole new
/// file or the old one is there afterwards; `replaced` is as for write_atomically. Safe on several threads at once.
/// Throws UsageError for the extension, Cancelled, or Error naming the file and the cause.
FileVersion save_picture(const QString& path, const ImageView& pixels, const Metadata& metadata = {},
                         const SaveOptions& options = {}, const std::stop_token& stop = {},
                         const std::optional<FileVersion>& replaced = {});

/// How another encoder would make that file from pixels of this kind; nothing unless it is a JPEG of them as they are.
std::optional<cuda::JpegSettings> plain_jpeg_settings(const QString& path, const ImageInfo& info,
                                                      const Metadata& metadata, const SaveOptions& options);
/// save_picture, for what such an encoder has made.
FileVersion save_encoded_jpeg(const QString& path, const ImageInfo& info, QByteArrayView encoded,
                              const Metadata& metadata, const SaveOptions& options,
                              const std::optional<FileVersion>& replaced);

}  // namespace warpshop
