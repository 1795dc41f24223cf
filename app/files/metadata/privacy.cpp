#include "app/files/metadata/privacy.h"

namespace warpshop {
namespace {

QRegularExpression any_name_of(const char* pattern) {
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern), QRegularExpression::CaseInsensitiveOption);
}

}  // namespace

bool names_a_place(const QString& name) {
    static const QRegularExpression names = any_name_of(
        "GPS.*|.*Latitude|.*Longt?itude|.*Altitude|.*Location.*|City|State|ProvinceState|Country.*|Landmark|Place");
    return names.match(name).hasMatch();
}

bool names_the_equipment(const QString& name) {
    static const QRegularExpression names =
        any_name_of(".*Serial.*|.*Owner ?Name|CameraOwner|HostComputer|ImageUniqueID|(Camera|Device|Body)ID|filePath");
    return names.match(name).hasMatch();
}

bool names_a_credit(const QString& name) {
    static const QRegularExpression names = any_name_of(
        "(XP)?Author.*|Artist|Creator.*|Byline.*|Credit|Copyright.*|rights|UsageTerms|Licensor|Photographer");
    return names.match(name).hasMatch();
}

bool names_the_contents(const QString& name) {
    static const QRegularExpression names = any_name_of(
        "Face.*|Baby.*|Pet.*Name|People|Person.*|.*Regions?|RegionInfo|Subject(Area|Location)|.*Layers?|History.*|"
        "Ingredients|Pantry|DerivedFrom|DocumentAncestors|.*Accessibility|OCR.*|Annotations?|.*Corrections|Retouch.*|"
        "RedEye.*|masks_history|Model(Age|ReleaseID)|AddlModelInfo|ArtworkOrObject|ProductInImage");
    return names.match(name).hasMatch();
}

People::People(const QStringList& names) {
    constexpr qsizetype shortest_part = 3;
    QStringList words;
    for (const QString& name : names) {
        const QStringList parts = name.split(QRegularExpression("[\\s,]+")) << name.trimmed();
        for (const QString& part : parts) {
            if (part.size() >= shortest_part || (part == name.trimmed() && !part.isEmpty()))
                words += QRegularExpression::escape(part);
        }
    }
    words.removeDuplicates();
    // Other scripts may put no space round a name.
    if (!words.isEmpty()) names_.setPattern("(?<!\\p{Latin})(" + words.join('|') + ")(?!\\p{Latin})");
    names_.setPatternOptions(QRegularExpression::CaseInsensitiveOption |
                             QRegularExpression::UseUnicodePropertiesOption);
}

bool People::are_named_in(const QString& text) const {
    // Too many names to search for count as found.
    return !names_.pattern().isEmpty() && (!names_.isValid() || names_.match(text).hasMatch());
}

}  // namespace warpshop
