#include <cmath>

#include "app/files/file_error.h"
#include "app/files/metadata/description.h"
#include "app/files/metadata/exif.h"
#include "app/files/metadata/exiv2.h"
#include "app/files/metadata/tiff_tags.h"

namespace warpshop {
namespace {

using Field = Exiv2::Exifdatum;

/// Whether there were any.
template <class Predicate>
bool erase_fields(Exif& exif, const Predicate& goes) {
    const auto before = exif.fields.count();
    for (auto field = exif.fields.begin(); field != exif.fields.end();) {
        field = goes(*field) ? exif.fields.erase(field) : std::next(field);
    }
    return exif.fields.count() != before;
}

bool erase_keys(Exif& exif, const char* pattern) {
    const QRegularExpression keys(QRegularExpression::anchoredPattern(QStringLiteral("Exif\\.") + pattern));
    return erase_fields(exif,
                        [&](const Field& field) { return keys.match(QString::fromStdString(field.key())).hasMatch(); });
}

bool erase_role(Exif& exif, TagRole role) {
    return erase_fields(
        exif, [&](const Field& field) { return field.groupName() == "Image" && role_of_tag(field.tag()) == role; });
}

template <class Value>
void update(Exif& exif, const char* key, const Value& value) {
    if (exif.fields.findKey(Exiv2::ExifKey(key)) != exif.fields.end()) exif.fields[key] = value;
}

bool is_of_maker_note(const Field& field) {
    const std::string group = field.groupName();
    return field.key() == "Exif.Photo.MakerNote" ||
           (group != "Image" && group != "Photo" && group != "GPSInfo" && group != "Iop");
}

/// A maker note holds places in its file, so only one that Exiv2 can take apart, or that counts them from its own
/// start as Apple's does, is readable after a move.
void revise_maker_note(Exif& exif, const Revision& revision) {
    const auto note = exif.fields.findKey(Exiv2::ExifKey("Exif.Photo.MakerNote"));
    if (note == exif.fields.end()) return;
    const bool is_understood = exif.fields.findKey(Exiv2::ExifKey("Exif.MakerNote.Offset")) != exif.fields.end();
    const bool can_move = is_understood || bytes_of(*note).startsWith("Apple iOS");
    // Its previews would show what a crop removed.
    erase_keys(exif, R"((NikonPreview\..*|SamsungPreview\..*|(?!Image\.|Photo\.)\w+\.(Preview|Thumbnail).*))");
    const bool holds_picture = std::any_of(exif.fields.begin(), exif.fields.end(), [&](const Field& field) {
        const bool is_written = is_of_maker_note(field) && (!is_understood || &field != &*note);
        return is_written &&
               (bytes_of(field).contains("\xff\xd8\xff\xdb") || bytes_of(field).contains("\xff\xd8\xff\xe0") ||
                bytes_of(field).contains("\xff\xd8\xff\xc4"));
    });
    // Face recognition and a baby's name are kept there, also in fields that Exiv2 has no name for.
    const bool may_tell =
        revision.original.has_hidden_part &&
        std::any_of(exif.fields.begin(), exif.fields.end(), [&](const Field& field) {
            return is_of_maker_note(field) && (names_the_contents(QString::fromStdString(field.tagName())) ||
                                               revision.people.are_named_in(QString::fromUtf8(bytes_of(field))));
        });
    if (can_move && !holds_picture && !may_tell && !revision.without_location()) return;
    erase_fields(exif, is_of_maker_note);
    if (revision.strip >= Strip::personal) return;
    if (may_tell) return revision.note_hidden();
    revision.losses +=
        revision.without_location() ? FileText::tr("The camera's maker note is left out, as it may name the place.")
        : holds_picture
            ? FileText::tr("The camera's maker note is left out, as it holds a copy of the original.")
            : FileText::tr("The camera's maker note is left out, as it would be unreadable in another file.");
}

void revise_private_fields(Exif& exif, const Revision& revision) {
    erase_fields(exif, [&](const Field& field) {
        if (field.groupName() != "Image" && field.groupName() != "Photo") return false;
        const QString name = QString::fromStdString(field.tagName());
        // Windows' texts and comments may be UTF-16, which printing decodes.
        const bool is_text = field.typeId() == Exiv2::asciiString || name.startsWith("XP") || name == u"UserComment";
        const bool is_of_camera = name.endsWith("Make") || name.endsWith("Model");
        return (revision.strip >= Strip::personal && names_the_equipment(name)) ||
               (is_text && !is_of_camera && revision.gives_away(name, text_of(field.print())));
    });
    if (revision.original.has_hidden_part) erase_keys(exif, R"(Photo\.Subject(Area|Location))");
}

void revise_map(Exif& exif, const Revision& revision) {
    if (revision.without_location()) {
        erase_keys(exif, R"(GPSInfo\..*)");
        erase_role(exif, TagRole::map);
    } else if (!revision.format.capacity.tiff_fields && erase_role(exif, TagRole::map)) {
        revision.losses += FileText::tr("%1 cannot keep the GeoTIFF tags.").arg(revision.format.name);
    } else if (revision.original.reframed && erase_role(exif, TagRole::map)) {
        revision.losses += FileText::tr("The GeoTIFF tags are left out, as the pixels have moved.");
    }
}

void revise_layout(Exif& exif, const Revision& revision) {
    if (revision.format.capacity.tiff_fields) erase_role(exif, TagRole::layout);
    update(exif, "Exif.Image.Orientation", uint16_t{1});
    update(exif, "Exif.Photo.PixelXDimension", static_cast<uint32_t>(revision.info.width));
    update(exif, "Exif.Photo.PixelYDimension", static_cast<uint32_t>(revision.info.height));
    erase_keys(exif, R"(Iop\.RelatedImage.*)");
    if (revision.original.reframed)
        erase_keys(exif, R"(Photo\.(SubjectArea|SubjectLocation|FocalPlane.*Resolution.*))");

    const Resolution& resolution = revision.original.resolution;
    constexpr double highest_dpi = 4e9;
    if (!resolution.is_known() || resolution.lacks_unit || std::max(resolution.x, resolution.y) > highest_dpi) {
        erase_keys(exif, R"(Image\..*Resolution.*)");
    } else if (!revision.format.capacity.tiff_fields && !exif.fields.empty()) {
        const auto fraction = [](double dpi) {
            const uint32_t denominator = dpi == std::round(dpi) || dpi > 1e6 ? 1 : 1000;
            return Exiv2::URational(std::llround(dpi * denominator), denominator);
        };
        exif.fields["Exif.Image.XResolution"] = fraction(resolution.x);
        exif.fields["Exif.Image.YResolution"] = fraction(resolution.y);
        exif.fields["Exif.Image.ResolutionUnit"] = uint16_t{2};
    }
}

/// Exiv2 would drop them unasked to fit a JPEG's 64 kB, whatever the format.
void drop_oversized_fields(Exif& exif, const Revision& revision) {
    if (revision.format.capacity.tiff_fields || exif.fields.empty()) return;
    Metadata written;
    read_exif(exif_block(exif), written);
    constexpr int smallest_dropped = 4096;
    erase_fields(exif, [&](const Field& field) {
        if (field.size() <= smallest_dropped || !written.exif) return false;
        if (written.exif->fields.findKey(Exiv2::ExifKey(field.key())) != written.exif->fields.end()) return false;
        revision.losses += FileText::tr("The EXIF tag %1 is too large and is left out.").arg(field.tagName().c_str());
        return true;
    });
}

}  // namespace

std::shared_ptr<const Exif> revise_exif(const Exif& original, const Revision& revision) {
    Exif exif = original;
    erase_role(exif, TagRole::storage);
    erase_keys(exif, R"(Photo\.InteroperabilityTag)");
    if (const QByteArray description = exif_description(exif); !description.isEmpty()) {
        const QByteArray revised = revise_description(description, revision);
        if (revised != description) update(exif, "Exif.Image.ImageDescription", revised.toStdString());
        if (revised.isEmpty()) erase_keys(exif, R"(Image\.ImageDescription)");
    }
    revise_maker_note(exif, revision);
    revise_private_fields(exif, revision);
    revise_map(exif, revision);
    // A TIFF file with nothing else to say has no EXIF, and gains none.
    if (has_tiff_tag(original, 256) && std::all_of(exif.fields.begin(), exif.fields.end(), [](const Field& field) {
            return field.groupName() == "Image" && role_of_tag(field.tag()) == TagRole::layout;
        })) {
        return nullptr;
    }
    revise_layout(exif, revision);
    if (revision.recolored == Recolored::to_srgb) {
        update(exif, "Exif.Photo.ColorSpace", uint16_t{1});
        update(exif, "Exif.Iop.InteroperabilityIndex", std::string("R98"));
    } else if (revision.recolored == Recolored::to_another_profile) {
        constexpr uint16_t as_the_profile_says = 0xFFFF;
        update(exif, "Exif.Photo.ColorSpace", as_the_profile_says);
        erase_keys(exif, R"(Iop\.InteroperabilityIndex)");
    }
    if (revision.recolored != Recolored::no) erase_keys(exif, R"(Photo\.Gamma)");
    drop_oversized_fields(exif, revision);
    return exif.fields.empty() ? nullptr : std::make_shared<const Exif>(std::move(exif));
}

}  // namespace warpshop
