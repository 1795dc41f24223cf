#include "app/files/metadata/xmp.h"

#include <QCryptographicHash>
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "app/files/metadata/exiv2.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

/// A property, judged by its namespace and names, since a file is free to choose the prefixes.
class Property {
public:
    explicit Property(const Exiv2::Xmpdatum& datum)
        : space_(QString::fromStdString(Exiv2::XmpProperties::ns(datum.groupName()))) {
        static const QRegularExpression indices_and_prefixes(R"(\[\d+\]|\??[^/]+:)");
        // Such as `Regions/mwg-rs:RegionList[1]/mwg-rs:Name`.
        path_ = QString::fromStdString(datum.tagName()).remove(indices_and_prefixes).split('/');
    }

    const QStringList& path() const { return path_; }

    bool is_of_further_picture() const {
        static const QRegularExpression spaces("google.com/photos/(dd/|1.0/(depthmap|image|audio))");
        return spaces.match(space_).hasMatch();
    }

    /// Copies of the old picture, facts about how it was stored, and pointers to other parts of the old file.
    bool is_of_old_file() const {
        static const QRegularExpression names(
            "^(Orientation|Pixel[XY]Dimension|ImageWidth|ImageLength|[XY]Resolution|ResolutionUnit|"
            "BitsPerSample|HasExtendedXMP|MotionPhoto.*|MicroVideo.*|PageInfo|Preview|PreviewImage)$");
        static const QRegularExpression spaces("hdr-gain-map|HDRGainMap|pixeldatainfo|google.com/photos/1.0/container");
        return names.match(path_.first()).hasMatch() || path_.contains("Thumbnails") ||
               spaces.match(space_).hasMatch() || is_of_further_picture();
    }

    bool marks_a_region() const {
        static const QRegularExpression names("^(Regions|RegionInfo|ImageRegion|SubjectArea|SubjectLocation)$");
        return names.match(path_.first()).hasMatch();
    }

    bool is_of_panorama() const { return space_.contains("photos/1.0/panorama"); }

    /// What any other holds is anyone's guess.
    bool is_of_known_schema() const {
        static const QRegularExpression spaces(
            "adobe.com|purl.org|iptc.org|useplus.org|cipa.jp|microsoft.com|digikam.org|darktable|acdsee|iview-"
            "multimedia|"
            "camerabits|creativecommons.org|prismstandard.org|tdwg.org|dji.com|pix4d.com|photos/1.0/panorama");
        return spaces.match(space_).hasMatch();
    }

    /// Another program's edits, which it would apply to our result again, and its copy of the camera's own tags.
    bool is_for_its_sidecar_only() const {
        static const QRegularExpression spaces("camera-raw|darktable|adobe.com/(tiff|exif|xap/1.0/mm)/|cipa.jp");
        return (spaces.match(space_).hasMatch() && !path_.first().startsWith("GPS")) || names_the_colors() ||
               path_.first() == u"SidecarForExtension" || path_.first() == u"format" || is_of_old_file();
    }

    bool names_the_colors() const { return path_.first() == u"ICCProfile" || path_.first() == u"ColorSpace"; }

private:
    QString space_;
    QStringList path_;
};

std::string root_of(const Exiv2::Xmpdatum& datum) { return datum.key().substr(0, datum.key().find_first_of("[/")); }

bool is_list(const Exiv2::Xmpdatum& datum) {
    return datum.typeId() == Exiv2::xmpBag || datum.typeId() == Exiv2::xmpSeq;
}

/// A list's items, or else its one text.
QStringList texts_in(const Exiv2::Xmpdatum& datum) {
    QStringList items;
    if (!is_list(datum)) return items << QString::fromStdString(datum.toString());
    for (int index = 0; index < static_cast<int>(datum.count()); ++index)
        items += QString::fromStdString(datum.toString(index));
    return items;
}

/// False if nothing of it may stay.
bool keep_what_is_shown(Exiv2::Xmpdatum& datum, const Property& property, const Revision& revision) {
    if (std::ranges::any_of(property.path(), [&](const QString& name) { return revision.gives_away(name); }))
        return false;
    if (!property.is_of_known_schema()) {
        revision.note_hidden();
        return false;
    }
    QStringList texts = texts_in(datum);
    const auto tells = [&](const QString& text) { return revision.gives_away(property.path().first(), text); };
    if (texts.removeIf(tells) == 0) return true;
    Exiv2::XmpArrayValue rest(datum.typeId() == Exiv2::xmpSeq ? Exiv2::xmpSeq : Exiv2::xmpBag);
    for (const QString& text : texts) rest.read(text.toStdString());
    datum.setValue(&rest);
    return !texts.isEmpty();
}

/// A panorama outlasts a resize and a crop, but no turn.
bool keeps_its_axes(const Metadata& metadata) {
    const Affine& back = metadata.to_source;
    return !metadata.origin.is_turned && back.xy == 0 && back.yx == 0 && back.xx > 0 && back.yy > 0;
}

/// Says where the new picture lies in the whole sphere, in its own pixels.
void rescale_panorama(Exiv2::XmpData& properties, const Revision& revision) {
    std::map<QString, Exiv2::Xmpdatum*> fields;
    for (Exiv2::Xmpdatum& datum : properties) {
        if (const Property property(datum); property.is_of_panorama()) fields[property.path().first()] = &datum;
    }
    if (fields.empty()) return;
    const std::string prefix = "Xmp." + fields.begin()->second->groupName() + ".";
    std::map<QString, double> revised;
    const auto stated = [&](const QString& name, double otherwise) {
        return fields.contains(name) ? QString::fromStdString(fields[name]->toString()).toDouble() : otherwise;
    };
    const auto follow = [&](const QString& side, const QString& edge, int before, int after, double scale,
                            double shift) {
        const QString part = "CroppedAreaImage" + side + "Pixels";
        const QString whole = "FullPano" + side + "Pixels";
        const QString place = "CroppedArea" + edge + "Pixels";
        // A program that resized it earlier may have left the numbers as they were.
        const double unit = std::max(stated(part, before), 1.0) / std::max(before, 1);
        revised[part] = after;
        revised[whole] = stated(whole, before * unit) / unit / scale;
        revised[place] = (stated(place, 0) / unit + shift) / scale;
    };
    const Affine& back = revision.original.to_source;
    const ImageInfo& source = revision.original.origin.info;
    follow("Width", "Left", source.width, revision.info.width, back.xx, back.dx);
    follow("Height", "Top", source.height, revision.info.height, back.yy, back.dy);
    for (const auto& [name, value] : revised)
        properties[prefix + name.toStdString()] = std::to_string(std::llround(value));
}

}  // namespace

std::optional<QByteArray> revise_xmp(const QByteArray& xmp, const Revision& revision) {
    return with_exiv2([&] {
        const Metadata& original = revision.original;
        Exiv2::XmpData properties = decode_xmp(xmp);
        Exiv2::XmpData kept;
        bool lost_places = false;
        for (Exiv2::Xmpdatum& datum : properties) {
            const Property property(datum);
            if (property.is_of_old_file() || (revision.recolored != Recolored::no && property.names_the_colors()) ||
                std::ranges::any_of(property.path(), [&](const QString& name) { return revision.strips(name); }) ||
                (original.has_hidden_part && !keep_what_is_shown(datum, property, revision))) {
                continue;
            }
            const bool has_moved = property.marks_a_region() ||
                                   (property.is_of_panorama() &&
                                    (!keeps_its_axes(original) || property.path().first().startsWith("LargestValid")));
            lost_places = lost_places || (original.reframed && has_moved);
            if (!original.reframed || !has_moved) kept.add(datum);
        }
        if (lost_places)
            revision.losses += FileText::tr("Marked regions, such as faces, are left out, as the pixels have moved.");
        if (original.reframed) rescale_panorama(kept, revision);
        // A packet may hold more than Exiv2 finds in it.
        const bool is_untouched = kept.count() == properties.count() && !original.reframed && !original.has_hidden_part;
        return is_untouched && revision.strip == Strip::none ? xmp : encode_xmp(kept);
    });
}

QStringList people_tagged_in(const QByteArray& xmp) {
    QStringList names;
    static const QRegularExpression listed(
        "^(.*Regions?|RegionInfo)/(.*/)?(Name|PersonDisplayName)$|^(PersonInImage|People)$|/PersonName$",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression keyword("(?:^|[|/])(?:People|Persons?|Faces|Who)[|/](?:.*[|/])?(.+)",
                                            QRegularExpression::CaseInsensitiveOption);
    with_exiv2([&] {
        for (const Exiv2::Xmpdatum& datum : decode_xmp(xmp)) {
            const bool is_listed = listed.match(Property(datum).path().join('/')).hasMatch();
            for (QString text : texts_in(datum)) {
                if (is_listed) names += text.remove(QRegularExpression(R"(lang="[^"]*")"));
                if (is_list(datum)) names += keyword.match(text).captured(1);
            }
        }
        return true;
    });
    return names;
}

bool holds_further_pictures(const QByteArray& xmp) {
    const auto find = [&] {
        const Exiv2::XmpData properties = decode_xmp(xmp);
        return std::any_of(properties.begin(), properties.end(),
                           [](const Exiv2::Xmpdatum& datum) { return Property(datum).is_of_further_picture(); });
    };
    return with_exiv2(find).value_or(false);
}

std::optional<QByteArray> merged_xmp(const QByteArray& main, const QByteArray& further) {
    return with_exiv2([&] {
        Exiv2::XmpData merged;
        for (const QByteArray& packet : {main, further}) {
            for (const Exiv2::Xmpdatum& datum : decode_xmp(packet)) {
                if (!Property(datum).is_of_old_file()) merged.add(datum);
            }
        }
        return encode_xmp(merged);
    });
}

std::optional<QByteArray> with_description_of(const QByteArray& xmp, const QByteArray& sidecar) {
    return with_exiv2([&] {
        Exiv2::XmpData merged;
        std::set<std::string> replaced;
        for (const Exiv2::Xmpdatum& datum : decode_xmp(sidecar)) {
            if (Property(datum).is_for_its_sidecar_only()) continue;
            merged.add(datum);
            replaced.insert(root_of(datum));
        }
        for (const Exiv2::Xmpdatum& datum : decode_xmp(xmp)) {
            if (!replaced.contains(root_of(datum))) merged.add(datum);
        }
        return encode_xmp(merged);
    });
}

SplitXmp split_xmp(const QByteArray& xmp, qsizetype room) {
    if (xmp.size() <= room) return {xmp};
    const std::optional<SplitXmp> split = with_exiv2([&] {
        const Exiv2::XmpData properties = decode_xmp(xmp);
        if (const QByteArray compact = encode_xmp(properties); compact.size() <= room) return SplitXmp{compact};
        std::map<std::string, size_t> sizes;
        for (const Exiv2::Xmpdatum& datum : properties) sizes[root_of(datum)] += datum.key().size() + datum.size();
        Exiv2::XmpProperties::registerNs("http://ns.adobe.com/xmp/note/", "xmpNote");
        for (auto largest = static_cast<size_t>(room);; largest /= 2) {
            Exiv2::XmpData main;
            Exiv2::XmpData rest;
            for (const Exiv2::Xmpdatum& datum : properties) (sizes[root_of(datum)] > largest ? rest : main).add(datum);
            SplitXmp parts{{}, encode_xmp(rest, Exiv2::XmpParser::omitPacketWrapper)};
            parts.md5_of_rest = QCryptographicHash::hash(parts.rest, QCryptographicHash::Md5).toHex().toUpper();
            main["Xmp.xmpNote.HasExtendedXMP"] = parts.md5_of_rest.toStdString();
            parts.main = encode_xmp(main);
            if (parts.main.size() <= room || largest == 0) return parts;
        }
    });
    if (!split) throw Error("the XMP metadata cannot be written; strip it to save the picture");
    return *split;
}

}  // namespace warpshop
