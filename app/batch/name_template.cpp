#include "app/batch/name_template.h"

#include <QFileInfo>
#include <QRegularExpression>

#include "app/files/metadata/facts.h"
#include "app/files/shots.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

const QRegularExpression& name_fields() {
    static const QRegularExpression fields(R"(\{(name|date|number)\})", QRegularExpression::CaseInsensitiveOption);
    return fields;
}

}  // namespace

NameTemplate::NameTemplate(QString text, qsizetype count)
    : text_(text.isEmpty() ? "{name}" : std::move(text)),
      digits_(std::max(3, static_cast<int>(QString::number(count).size()))) {
    const std::string typed = in_quotes(text_.toStdString());
    if (as_file_name(text_) != text_)
        throw UsageError("the name " + typed + " must not begin with a dot, or hold a slash or a control character");
    if (const QString rest = QString(text_).remove(name_fields()); rest.contains('{') || rest.contains('}'))
        throw UsageError("the name " + typed + " has an unknown field; there are {name}, {date} and {number}");
}

QString NameTemplate::name_for(const QString& picture, qsizetype number) const {
    QString name;
    qsizetype done = 0;
    // In one pass, since a picture's own name may look like a field.
    for (const QRegularExpressionMatch& match : name_fields().globalMatch(text_)) {
        const QString field = match.captured(1).toLower();
        name += text_.mid(done, match.capturedStart() - done);
        name += field == u"name"   ? stem_of(QFileInfo(picture).fileName())
                : field == u"date" ? facts_of(picture).taken.date().toString(Qt::ISODate)
                                   : QString::number(number).rightJustified(digits_, '0');
        done = match.capturedEnd();
    }
    return name + text_.mid(done);
}

QString as_file_name(QString text) {
    static const QRegularExpression unsafe(R"(\A\.|[/\\\x00-\x1f])");
    return text.replace(unsafe, "_");
}

}  // namespace warpshop
