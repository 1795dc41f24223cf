#include "app/files/save_plan.h"

#include <QFileInfo>

#include "app/files/codecs/light.h"
#include "app/files/color.h"
#include "app/files/file_error.h"
#include "app/files/format_names.h"
#include "app/files/metadata/exif.h"
#include "app/files/metadata/iptc.h"
#include "app/files/metadata/xmp.h"

namespace warpshop {
namespace {

bool keeps_16_bits_exactly(const FileFormat& format) {
    const Capacity& capacity = format.capacity;
    return capacity.lossless && capacity.deepest != Depth::u8 && capacity.deep_bits == 16 && capacity.exif > 0;
}

}  // namespace

SavePlan::SavePlan(const QString& path, const ImageInfo& info, const Metadata& original, const SaveOptions& options)
    : format_(format_for_saving(path)), capacity_(format_.capacity), metadata_(original) {
    if (options.dpi > 0) metadata_.resolution = {1.0 * options.dpi, 1.0 * options.dpi};
    name_omissions(options);
    const bool stays_hdr =
        capacity_.pq && info.depth() == Depth::f32 && options.profile.empty() && options.depth != Depth::u8;
    const int pq_primaries = stays_hdr ? hdr_primaries(original.origin) : 0;
    choose_layout(
        QFileInfo(path).suffix().toLower(),
        with_depth(info, pq_primaries != 0 ? Depth::u16 : std::min(info.depth(), options.depth.value_or(Depth::f32))));
    layout_.pq_primaries = pq_primaries;
    const bool replaces_original = is_same_file(path, original.origin.path);
    choose_compression(options, replaces_original);
    const Recolored recolored = choose_profile(options);
    if (options.strip == Strip::all) {
        metadata_.exif = nullptr;
        metadata_.xmp = metadata_.iptc = {};
    }
    Metadata described = original;
    described.resolution = metadata_.resolution;
    const Revision revision{info,
                            described,
                            format_,
                            options.strip,
                            recolored,
                            losses_,
                            People(original.has_hidden_part ? people_tagged_in(original.xmp) : QStringList())};
    choose_blocks(revision);
    choose_texts(revision);
    choose_resolution();
    if (replaces_original) name_recompression();
}

void SavePlan::name_omissions(const SaveOptions& options) {
    for (const Omission& omission : metadata_.origin.omissions) {
        if (omission.kind != Omission::Kind::tags || options.strip != Strip::all) losses_ += omission.sentence;
    }
}

void SavePlan::choose_layout(const QString& extension, const ImageInfo& info) {
    const bool gray = extension == capacity_.gray_extension ||
                      (info.is_gray() && capacity_.gray && extension != capacity_.color_extension);
    const bool alpha = info.has_alpha && capacity_.alpha;
    layout_ = {.depth = std::min(info.depth(), capacity_.deepest), .channels = gray ? 1 : alpha ? 4 : 3};
    if (capacity_.only_linear) layout_.depth = Depth::f32;
    const int bits = layout_.depth == Depth::u8 ? 8 : capacity_.deep_bits;
    // A camera's file holds no floats. They are only how it is worked on.
    if (!metadata_.origin.capture && (layout_.depth < info.depth() || (layout_.depth == Depth::u16 && bits < 16))) {
        losses_ += (info.depth() == Depth::f32
                        ? FileText::tr("%1 cannot keep the floating-point depth: the picture is saved as %2-bit.")
                        : FileText::tr("%1 cannot keep the 16-bit depth: the picture is saved as %2-bit."))
                       .arg(format_.name)
                       .arg(bits);
    }
    if (info.has_alpha && !alpha) {
        losses_ +=
            FileText::tr("%1 cannot keep transparency (alpha): the picture is flattened on white.").arg(format_.name);
    }
    if (gray && !info.is_gray())
        losses_ += FileText::tr("%1 cannot keep colour: the picture is saved as gray.").arg(extension.toUpper());

    Origin& origin = metadata_.origin;
    if (origin.signed_samples && (!capacity_.tiff_fields || layout_.depth != origin.info.depth())) {
        origin.signed_samples = false;
        losses_ +=
            FileText::tr("The signed samples are saved unsigned: the lowest value is black, and zero is mid-gray.");
    }
}

void SavePlan::choose_compression(const SaveOptions& options, bool replaces_original) {
    if (options.quality && (*options.quality < 1 || *options.quality > 100))
        throw UsageError("quality must be from 1 to 100");
    const Origin& origin = metadata_.origin;
    const bool is_own_format = origin.format == &format_;
    const bool drops_bits = layout_.depth == Depth::u16 && capacity_.deep_bits < 16 && !is_own_format;
    if (options.lossless && (!capacity_.lossless || drops_bits)) {
        throw UsageError(std::string(format_.name) + (drops_bits ? " cannot hold 16 bits" : " cannot be saved") +
                         " without loss; choose " + format_names(" or ", keeps_16_bits_exactly));
    }
    compression_ = {
        .quality = options.quality.value_or(std::max(default_quality, replaces_original ? origin.quality : 0)),
        .lossless = capacity_.lossless && (options.lossless || (is_own_format && !origin.lossy && !options.quality))};
}

Recolored SavePlan::choose_profile(const SaveOptions& options) {
    QByteArray& profile = metadata_.profile;
    if (layout_.pq_primaries != 0) {
        profile.clear();
        return Recolored::no;
    }
    const ColorModel model = layout_.channels == 1 ? ColorModel::gray : ColorModel::rgb;
    if (!options.profile.empty() && options.profile != "srgb") {
        new_profile_ = output_profile(options.profile);
        if (new_profile_.size() > capacity_.profile)
            throw UsageError(std::string(format_.name) + " cannot hold that colour profile; choose srgb, or TIFF");
        profile = fit_profile(new_profile_, model);
        return Recolored::to_another_profile;
    }
    // Integers are too coarse for linear light, and 8 bits for a wide gamut.
    const bool is_too_coarse = layout_.depth == Depth::u8 || (layout_.depth == Depth::u16 && is_linear(profile));
    const Origin& origin = metadata_.origin;
    const bool converts =
        !options.profile.empty() || (origin.holds_light && is_too_coarse) ||
        (capacity_.profile == 0 && (origin.holds_light || profile_colors(profile).primaries != Primaries()));
    if (converts && !metadata_.is_in_srgb) new_profile_ = srgb_profile(ColorModel::rgb);
    profile = converts ? srgb_profile(model) : fit_profile(profile, model);
    // A print shop takes an untagged TIFF for its own colours. An untagged TIFF or gray file may hold measurements.
    const bool is_photograph = origin.format != &format_ && (model == ColorModel::rgb || origin.lossy);
    if (profile.isEmpty() && capacity_.tiff_fields && is_photograph && layout_.depth != Depth::f32)
        profile = srgb_profile(model);
    if (profile.size() > capacity_.profile) {
        if (!converts) {
            losses_ += FileText::tr("%1 cannot keep the colour profile (%2): convert to sRGB to keep the look.")
                           .arg(format_.name, profile_name(profile));
        }
        profile.clear();
    }
    return converts ? Recolored::to_srgb : Recolored::no;
}

bool SavePlan::fits(const char* kind, qsizetype size, qsizetype room) {
    if (size <= room) return true;
    losses_ += (room == 0 ? FileText::tr("%1 cannot keep the %2 metadata.")
                          : FileText::tr("The %2 metadata is too large for %1 and is left out."))
                   .arg(format_.name, kind);
    return false;
}

void SavePlan::choose_blocks(const Revision& revision) {
    if (metadata_.exif) metadata_.exif = revise_exif(*metadata_.exif, revision);
    if (metadata_.exif) {
        const bool has_room = revision.info.pixels() * layout_.pixel_bytes() <= capacity_.samples_beside_exif;
        const qsizetype size = capacity_.tiff_fields ? 1 : exif_block(*metadata_.exif).size();
        if (!fits("EXIF", size, has_room ? capacity_.exif : 0)) metadata_.exif = nullptr;
    }
    const auto choose = [&](const char* kind, QByteArray& block, auto revise, qsizetype room) {
        if (block.isEmpty()) return;
        const std::optional<QByteArray> revised = revise(block, revision);
        if (!revised) losses_ += FileText::tr("The %1 metadata is damaged and is left out.").arg(kind);
        block = revised && fits(kind, revised->size(), room) ? *revised : QByteArray();
    };
    choose("XMP", metadata_.xmp, revise_xmp, capacity_.xmp);
    choose("IPTC", metadata_.iptc, revise_iptc, capacity_.iptc);
}

void SavePlan::choose_texts(const Revision& revision) {
    static const QRegularExpression standard(
        "^(Title|Author|Description|Copyright|Creation Time|Software|Disclaimer|"
        "Warning|Source|Comment|date:.*)$",
        QRegularExpression::CaseInsensitiveOption);
    constexpr qsizetype longest_comment = 65533;
    QStringList lost;
    metadata_.texts.removeIf([&](const NamedText& text) {
        const QString name = text.name.section(':', -1);
        if (revision.strip == Strip::all || revision.strips(name) || revision.gives_away(name, text.text)) return true;
        // Drawing and screenshot programs keep their whole document in a text of their own.
        if (metadata_.has_hidden_part && !standard.match(text.name).hasMatch()) {
            revision.note_hidden();
            return true;
        }
        const bool is_comment =
            text.name.compare(u"Comment", Qt::CaseInsensitive) == 0 && text.text.toUtf8().size() <= longest_comment;
        if (capacity_.texts == Capacity::Texts::any || (capacity_.texts == Capacity::Texts::comment && is_comment))
            return false;
        lost += text.name;
        return true;
    });
    lost.removeDuplicates();
    if (!lost.isEmpty())
        losses_ += FileText::tr("%1 cannot keep these texts: %2.").arg(format_.name, lost.join(", ").left(200));
}

void SavePlan::choose_resolution() {
    Resolution& resolution = metadata_.resolution;
    const bool is_in_range =
        std::min(resolution.x, resolution.y) >= 1 && std::max(resolution.x, resolution.y) <= capacity_.highest_dpi;
    if (!resolution.is_known() || capacity_.tiff_fields || (is_in_range && !resolution.lacks_unit)) return;
    // These two are what programs write when they know none.
    const bool is_a_default = resolution.x == resolution.y && (resolution.x == 72 || resolution.x == 96);
    if (resolution.lacks_unit) {
        losses_ += FileText::tr("%1 cannot keep the scale or shape of the pixels.").arg(format_.name);
    } else if (!metadata_.exif && !is_a_default) {
        losses_ += FileText::tr("%1 cannot keep the resolution of %2 dpi.").arg(format_.name).arg(resolution.x);
    }
    resolution = {};
}

void SavePlan::name_recompression() {
    if (!capacity_.lossy || compression_.lossless) return;
    const Origin& origin = metadata_.origin;
    if (!origin.lossy) {
        losses_ += FileText::tr("The original is lossless, and is replaced by a file of quality %1.")
                       .arg(compression_.quality);
    } else if (origin.quality > compression_.quality) {
        losses_ += FileText::tr("The original has quality %1, and is replaced by a file of quality %2.")
                       .arg(origin.quality)
                       .arg(compression_.quality);
    } else {
        losses_ += FileText::tr("The original is compressed again, which loses a little quality each time.");
    }
}

}  // namespace warpshop
