#include "app/files/save.h"

#include <cmath>

#include "app/files/atomic_file.h"
#include "app/files/codecs/libjpeg.h"
#include "app/files/codecs/writing.h"
#include "app/files/file_error.h"
#include "app/files/measured.h"
#include "app/files/metadata/exif.h"
#include "app/files/save_plan.h"
#include "app/files/xmp_sidecars.h"
#include "gpu/core/text.h"
#include "gpu/engine/pipeline.h"

namespace warpshop {
namespace {

void check_fits(const FileFormat& format, const ImageInfo& info) {
    const Capacity& capacity = format.capacity;
    const auto refuse = [&](const std::string& limit) {
        throw Error(std::string(format.name) + " holds at most " + limit + ", and the picture is " +
                    std::to_string(info.width) + " x " + std::to_string(info.height));
    };
    if (std::max(info.width, info.height) > capacity.longest_side)
        refuse(std::to_string(capacity.longest_side) + " pixels a side");
    if (info.pixels() > capacity.pixels) refuse(std::to_string(capacity.pixels) + " pixels");
}

void refuse_to_replace_raw(const QString& path) {
    if (is_raw_file(path)) throw Error("it is a camera's RAW file, which is never replaced");
}

}  // namespace

Strip parse_strip(std::string_view name) {
    const auto* found = std::ranges::find(strip_names, name);
    if (found == strip_names.end()) throw UsageError("strip must be none, gps, private or all, not " + in_quotes(name));
    return static_cast<Strip>(found - strip_names.begin());
}

Metadata metadata_after(const Picture& picture, std::span<const Step> steps) {
    Metadata metadata = picture.metadata;
    metadata.xmp = with_xmp_sidecars(metadata.xmp, metadata.origin.path);
    const ImageInfo& source = picture.image.info();
    const ImageInfo result = output_info(steps, source);
    const Warp warp = to_source(steps, source);
    const Affine back = warp.near({result.width / 2.0, result.height / 2.0});
    metadata.to_source = back;
    metadata.has_hidden_part = std::ranges::any_of(steps, &Step::hides);
    if (warp == Warp() && result.width == source.width && result.height == source.height) return metadata;
    metadata.reframed = true;

    Resolution& resolution = metadata.resolution;
    if (resolution.is_known() && measures_the_subject(metadata)) {
        resolution = {1 / std::hypot(back.xx / resolution.x, back.yx / resolution.y),
                      1 / std::hypot(back.xy / resolution.x, back.yy / resolution.y), resolution.lacks_unit};
    } else if (std::abs(back.yx) > std::abs(back.xx)) {
        std::swap(resolution.x, resolution.y);
    }
    return metadata;
}

void check_can_save(const QString& path, const ImageInfo& info) {
    const FileFormat& format = format_for_saving(path);
    naming_file("save", path, [&] {
        check_fits(format, info);
        refuse_to_replace_raw(path);
    });
    check_writable(path);
}

QStringList save_losses(const QString& path, const ImageInfo& info, const Metadata& metadata,
                        const SaveOptions& options) {
    return SavePlan(path, info, metadata, options).losses();
}

Depth saved_depth(const QString& path, const ImageInfo& info, const SaveOptions& options) {
    return SavePlan(path, info, {}, {.depth = options.depth}).layout().depth;
}

FileVersion save_picture(const QString& path, const ImageView& pixels, const Metadata& metadata,
                         const SaveOptions& options, const std::stop_token& stop,
                         const std::optional<FileVersion>& replaced) {
    const SavePlan plan(path, pixels.info, metadata, options);
    const auto write = [&](QIODevice& file) {
        check_fits(plan.format(), pixels.info);
        refuse_to_replace_raw(path);
        const QByteArray from = plan.new_profile().isEmpty() ? QByteArray() : metadata.profile;
        const RowExporter rows(pixels, plan.layout(), from, stop, plan.new_profile());
        plan.format().write({rows, plan.metadata(), plan.compression(), stop}, file);
        if (stop.stop_requested()) throw Cancelled();
    };
    return write_atomically(path, write, replaced);
}

std::optional<cuda::JpegSettings> plain_jpeg_settings(const QString& path, const ImageInfo& info,
                                                      const Metadata& metadata, const SaveOptions& options) {
    if (format_for_saving(path).write != write_jpeg || info.depth() != Depth::u8 || info.has_alpha) return std::nullopt;
    const SavePlan plan(path, info, metadata, options);
    if (!plan.new_profile().isEmpty()) return std::nullopt;
    return cuda::JpegSettings{plan.compression().quality, jpeg_halves_chroma(plan.compression().quality)};
}

FileVersion save_encoded_jpeg(const QString& path, const ImageInfo& info, QByteArrayView encoded,
                              const Metadata& metadata, const SaveOptions& options,
                              const std::optional<FileVersion>& replaced) {
    const SavePlan plan(path, info, metadata, options);
    const auto write = [&](QIODevice& file) {
        check_fits(plan.format(), info);
        refuse_to_replace_raw(path);
        write_encoded_jpeg(encoded, plan.metadata(), file);
    };
    return write_atomically(path, write, replaced);
}

}  // namespace warpshop
