#include "app/files/metadata/description.h"

#include "app/files/file_error.h"

namespace warpshop {
namespace {

bool matches(const QByteArray& text, const QString& pattern) {
    return QRegularExpression(pattern).match(QString::fromLatin1(text)).hasMatch();
}

/// Its lines are `name=value`. Those on stacks and on the displayed range always go.
QByteArray revise_imagej(const QByteArray& description, const Revision& revision) {
    QString kept = "ImageJ|unit|yunit";
    if (!revision.original.reframed) kept += "|xorigin|yorigin|inverty";
    if (revision.info.format == revision.original.origin.info.format) kept += R"(|cf|c\d|vunit|zeroclip)";
    QByteArray revised;
    for (const QByteArray& line : description.split('\n')) {
        if (matches(line, "^(" + kept + ")=")) revised += line + '\n';
    }
    return revised;
}

}  // namespace

bool is_imagej_description(const QByteArray& description) { return description.startsWith("ImageJ="); }

bool describes_a_stack(const QByteArray& description) {
    return is_imagej_description(description) && matches(description, R"(\nimages=(?!1\b))");
}

bool is_for_programs(const QByteArray& description) {
    return matches(description, R"(^\s*(ImageJ=|SCIFIO=|<\?xml|<OME|<MetaData>|\{\s*"|shape=|Aperio ))");
}

QByteArray revise_description(const QByteArray& description, const Revision& revision) {
    if (!is_for_programs(description)) return description;
    const Origin& origin = revision.original.origin;
    // tifffile's, with nothing in it that the file does not say anyway.
    if (matches(description, R"(^\{"shape": \[[\d, ]*\]\}\s*$)")) return {};
    const bool is_tiff = revision.format.capacity.tiff_fields;
    if (is_imagej_description(description)) return is_tiff ? revise_imagej(description, revision) : QByteArray();

    const bool is_whole =
        std::ranges::all_of(origin.omissions, [](const Omission& one) { return one.kind == Omission::Kind::tags; });
    if (is_whole && !revision.original.reframed && revision.info == origin.info) return description;
    revision.losses += FileText::tr("The description is left out, as it states the original's shape or scale.");
    return {};
}

}  // namespace warpshop
