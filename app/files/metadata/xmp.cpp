#include "app/files/metadata/xmp.h"

#include <QRegularExpression>
#include <QXmlStreamReader>
#include <QXmlStreamWriter>

namespace warpshop {
namespace {

/// Judged without the prefix, which a file is free to choose.
bool is_outdated(QStringView qualified_name, const Revision& revision) {
    // Old copies of the picture, and pointers to parts of the old file.
    static const QRegularExpression old_picture(
        "^(Thumbnails|Orientation|PixelXDimension|PixelYDimension|ImageWidth|ImageLength|HasExtendedXMP|Directory|"
        "MotionPhoto.*|MicroVideo.*|Data)$");
    static const QRegularExpression location(
        "^(GPS.*|.*Latitude|.*Longt?itude|.*Altitude|Location.*|Sublocation|City|State|ProvinceState|Country.*)$",
        QRegularExpression::CaseInsensitiveOption);
    if (qualified_name.startsWith(u"xmlns")) return false;
    const QString name = qualified_name.sliced(qualified_name.indexOf(u':') + 1).toString();
    return old_picture.match(name).hasMatch() || (revision.without_location && location.match(name).hasMatch()) ||
           (revision.now_srgb && (name == u"ICCProfile" || name == u"ColorSpace"));
}

}  // namespace

std::optional<QByteArray> revise_xmp(const QByteArray& xmp, const Revision& revision) {
    // Some programs pad the packet with zeros.
    QXmlStreamReader reader(xmp.left(xmp.lastIndexOf('>') + 1));
    reader.setNamespaceProcessing(false);
    QByteArray revised;
    QXmlStreamWriter writer(&revised);
    bool changed = false;
    while (!reader.atEnd()) {
        reader.readNext();
        if (reader.hasError() || reader.isDTD()) return std::nullopt;
        if (!reader.isStartElement()) {
            if (!reader.isStartDocument()) writer.writeCurrentToken(reader);
        } else if (is_outdated(reader.qualifiedName(), revision)) {
            reader.skipCurrentElement();
            changed = true;
        } else {
            writer.writeStartElement(reader.qualifiedName().toString());
            for (const QXmlStreamAttribute& attribute : reader.attributes()) {
                if (is_outdated(attribute.qualifiedName(), revision)) {
                    changed = true;
                } else {
                    writer.writeAttribute(attribute.qualifiedName().toString(), attribute.value().toString());
                }
            }
        }
    }
    if (reader.hasError()) return std::nullopt;
    return changed ? revised : xmp;
}

}  // namespace warpshop
