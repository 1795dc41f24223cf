#include "app/files/metadata/xmp.h"

#include "app/files/file_error.h"
#include "app/files/metadata/exiv2.h"

namespace warpshop {
namespace {

/// A property, judged by its namespace and names, since a file is free to choose the prefixes.
class Property {
public:
    explicit Property(const Exiv2::Xmpdatum& datum)
        : space_(QString::fromStdString(Exiv2::XmpProperties::ns(datum.groupName()))),
          // Such as `Regions/mwg-rs:RegionList[1]/mwg-rs:Name`.
          path_(QString::fromStdString(datum.tagName()).remove(QRegularExpression(R"(\[\d+\]|\??[^/]+:)")).split('/')) {
    }

    /// Copies of the old picture, facts about how it was stored, and pointers to other parts of the old file.
    bool is_of_old_file() const {
        static const QRegularExpression names(
            "^(Thumbnails|Orientation|Pixel[XY]Dimension|ImageWidth|ImageLength|[XY]Resolution|ResolutionUnit|"
            "BitsPerSample|HasExtendedXMP|MotionPhoto.*|MicroVideo.*)$");
        static const QRegularExpression spaces(
            "hdr-gain-map|HDRGainMap|pixeldatainfo|google.com/photos/(dd/|1.0/(container|depthmap|image|audio))");
        return names.match(path_.first()).hasMatch() || spaces.match(space_).hasMatch();
    }

    bool marks_a_region() const {
        static const QRegularExpression names("^(Regions|RegionInfo|ImageRegion|SubjectArea|SubjectLocation)$");
        return names.match(path_.first()).hasMatch() || space_.contains("photos/1.0/panorama");
    }

    bool tells_the_place() const { return std::ranges::any_of(path_, names_a_place); }
    bool names_the_colors() const { return path_.first() == u"ICCProfile" || path_.first() == u"ColorSpace"; }

private:
    QString space_;
    QStringList path_;
};

}  // namespace

std::optional<QByteArray> revise_xmp(const QByteArray& xmp, const Revision& revision) {
    return with_exiv2([&] {
        Exiv2::XmpData properties;
        // Some programs pad the packet with zeros.
        const std::string packet = xmp.left(xmp.lastIndexOf('>') + 1).toStdString();
        if (Exiv2::XmpParser::decode(properties, packet) != 0) throw std::runtime_error("no XMP");

        Exiv2::XmpData kept;
        bool lost_regions = false;
        for (const Exiv2::Xmpdatum& datum : properties) {
            const Property property(datum);
            const bool is_misplaced = revision.original.reframed && property.marks_a_region();
            lost_regions = lost_regions || is_misplaced;
            if (is_misplaced || property.is_of_old_file() ||
                (revision.without_location && property.tells_the_place()) ||
                (revision.now_srgb && property.names_the_colors())) {
                continue;
            }
            kept.add(datum);
        }
        if (lost_regions)
            revision.losses += FileText::tr("Marked regions, such as faces, are left out, as the pixels have moved.");
        // A packet in which Exiv2 finds nothing may hold anything.
        if (kept.count() == properties.count() && !(kept.empty() && revision.without_location)) return xmp;
        std::string revised;
        if (Exiv2::XmpParser::encode(revised, kept, Exiv2::XmpParser::useCompactFormat, 1) != 0)
            throw std::runtime_error("no XMP");
        return QByteArray::fromStdString(revised);
    });
}

}  // namespace warpshop
