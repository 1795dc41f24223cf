#include "app/files/save.h"

#include <QFileInfo>
#include <array>

#include "app/files/atomic_file.h"
#include "app/files/codecs/codecs.h"
#include "app/files/color.h"
#include "app/files/file_error.h"
#include "app/files/metadata/exif.h"
#include "app/files/metadata/iptc.h"
#include "app/files/metadata/xmp.h"

namespace warpshop {
namespace {

/// What a format can hold. The sizes are in bytes.
struct Capacity {
    void (*write)(const Writing&, QIODevice&) = nullptr;
    Depth deepest = Depth::u8;
    int longest_side = INT_MAX;
    bool alpha = true;
    bool gray = true;
    qsizetype profile = INT_MAX;
    qsizetype exif = 0;
    qsizetype xmp = 0;
    qsizetype iptc = 0;
};

constexpr int any = INT_MAX;

/// In the order of FileFormat.
constexpr std::array<Capacity, 6> capacities{{
    {.write = write_png, .deepest = Depth::u16, .longest_side = 10'000'000, .exif = any, .xmp = any},
    {.write = write_jpeg,
     .longest_side = 65500,
     .alpha = false,
     .profile = 16'000'000,
     .exif = 65527,
     .xmp = 65504,
     .iptc = 65500},
    {.write = write_tiff, .deepest = Depth::f32, .longest_side = 10'000'000, .exif = any, .xmp = any, .iptc = any},
    {.write = write_webp, .longest_side = 16383, .gray = false, .exif = any, .xmp = any},
    {.write = write_bmp},
    {.write = write_pnm, .deepest = Depth::u16, .alpha = false, .profile = 0},
}};

/// How a picture goes into a file, and what does not.
class SavePlan {
public:
    SavePlan(const QString& path, const ImageInfo& info, const Metadata& original, const SaveOptions& options)
        : format_(format_for_saving(path)), metadata_(original) {
        choose_layout(QFileInfo(path).suffix().toLower(), info);
        choose_profile(options);
        choose_metadata(info, options);
    }

    const Capacity& capacity() const { return capacities.at(static_cast<size_t>(format_)); }
    QString format_name() const { return file_format_name(format_); }
    const RowLayout& layout() const { return layout_; }
    const Metadata& metadata() const { return metadata_; }
    const QStringList& losses() const { return losses_; }

private:
    void choose_layout(const QString& extension, const ImageInfo& info) {
        const bool gray = extension == u"pgm" || (info.is_gray() && capacity().gray && extension != u"ppm");
        const bool alpha = info.has_alpha && capacity().alpha;
        layout_ = {.depth = std::min(info.depth(), capacity().deepest), .channels = gray ? 1 : alpha ? 4 : 3};
        if (layout_.depth != info.depth()) {
            losses_ += (info.depth() == Depth::f32
                            ? FileText::tr("%1 cannot keep the floating-point depth: the picture is saved as %2-bit.")
                            : FileText::tr("%1 cannot keep the 16-bit depth: the picture is saved as %2-bit."))
                           .arg(format_name())
                           .arg(layout_.depth == Depth::u8 ? 8 : 16);
        }
        if (info.has_alpha && !alpha) {
            losses_ += FileText::tr("%1 cannot keep transparency (alpha): the picture is flattened on white.")
                           .arg(format_name());
        }
        if (gray && !info.is_gray()) losses_ += FileText::tr("PGM cannot keep colour: the picture is saved as gray.");
    }

    void choose_profile(const SaveOptions& options) {
        QByteArray& profile = metadata_.profile;
        const ColorModel model = layout_.channels == 1 ? ColorModel::gray : ColorModel::rgb;
        if (options.srgb && !profile.isEmpty()) profile = srgb_profile(ColorModel::rgb);
        profile = fit_profile(profile, model);
        if (profile.size() <= capacity().profile) return;
        if (!options.srgb) {
            losses_ += FileText::tr("%1 cannot keep the colour profile (%2): convert to sRGB to keep the look.")
                           .arg(format_name(), profile_name(profile));
        }
        profile.clear();
    }

    void choose_metadata(const ImageInfo& info, const SaveOptions& options) {
        if (options.strip == Strip::all) metadata_.exif = metadata_.xmp = metadata_.iptc = {};
        const Revision revision{.width = info.width,
                                .height = info.height,
                                .x_dpi = metadata_.x_dpi,
                                .y_dpi = metadata_.y_dpi,
                                .without_location = options.strip == Strip::gps,
                                .now_srgb = options.srgb};
        const bool big_tiff =
            format_ == FileFormat::tiff && info.pixels() * layout_.pixel_bytes() > largest_classic_tiff;
        revise("EXIF", metadata_.exif, revise_exif(metadata_.exif, revision), big_tiff ? 0 : capacity().exif);
        revise("XMP", metadata_.xmp, revise_xmp(metadata_.xmp, revision), capacity().xmp);
        revise("IPTC", metadata_.iptc, revise_iptc(metadata_.iptc, revision), big_tiff ? 0 : capacity().iptc);
    }

    void revise(const char* kind, QByteArray& block, const std::optional<QByteArray>& revised, qsizetype room) {
        if (block.isEmpty()) return;
        if (revised && revised->size() <= room) {
            block = *revised;
            return;
        }
        block.clear();
        if (room == 0) {
            losses_ += FileText::tr("%1 cannot keep the %2 metadata.").arg(format_name(), kind);
        } else if (revised) {
            losses_ += FileText::tr("The %2 metadata is too large for %1 and is left out.").arg(format_name(), kind);
        } else {
            losses_ += FileText::tr("The %1 metadata is damaged and is left out.").arg(kind);
        }
    }

    FileFormat format_;
    RowLayout layout_;
    Metadata metadata_;
    QStringList losses_;
};

}  // namespace

QStringList save_losses(const QString& path, const ImageInfo& info, const Metadata& metadata,
                        const SaveOptions& options) {
    return SavePlan(path, info, metadata, options).losses();
}

void save_picture(const QString& path, const ImageView& pixels, const Metadata& metadata, const SaveOptions& options,
                  const std::stop_token& stop) {
    if (options.quality < 1 || options.quality > 100) throw UsageError("quality must be from 1 to 100");
    const SavePlan plan(path, pixels.info, metadata, options);
    write_atomically(path, [&](QIODevice& file) {
        const Capacity& capacity = plan.capacity();
        if (std::max(pixels.info.width, pixels.info.height) > capacity.longest_side) {
            throw Error(plan.format_name().toStdString() + " holds at most " + std::to_string(capacity.longest_side) +
                        " pixels a side, and the picture is " + std::to_string(pixels.info.width) + " x " +
                        std::to_string(pixels.info.height));
        }
        const RowExporter rows(pixels, plan.layout(), options.srgb ? metadata.profile : QByteArray(), stop);
        capacity.write({rows, plan.metadata(), options}, file);
        if (stop.stop_requested()) throw Cancelled();
    });
}

}  // namespace warpshop
