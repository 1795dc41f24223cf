#include "app/recipe/json_text.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QSet>
#include <QStringDecoder>

#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

/// Matched first by both searches below, so that nothing inside a string is taken for syntax.
const QString string_pattern = R"re("(?:[^"\\]++|\\.)*+")re";

[[noreturn]] void refuse_at(const QString& text, qsizetype place, const QString& cause) {
    const qsizetype line_start = place == 0 ? 0 : text.lastIndexOf('\n', place - 1) + 1;
    const QString there = text.mid(place, 30).section('\n', 0, 0).trimmed();
    throw UsageError(QString("line %1, column %2: ")
                         .arg(text.first(place).count('\n') + 1)
                         .arg(place - line_start + 1)
                         .toStdString() +
                     cause.toStdString() + (there.isEmpty() ? "" : ", at " + in_quotes(there.toStdString())));
}

/// Qt names the construct that it was in, and a place just past the fault. People's usual slips get their own words.
[[noreturn]] void refuse_syntax(const QString& text, const QJsonParseError& error) {
    const qsizetype reached = QString::fromUtf8(text.toUtf8().left(error.offset)).size();
    static const QRegularExpression slips(string_pattern + R"re(|(//|/\*|#)|([“”„‘’«»'])|(,\s*+[}\]]))re");
    constexpr std::array causes{"JSON has no comments", "JSON takes only straight double quotes",
                                "JSON takes no comma after the last item"};
    for (const QRegularExpressionMatch& match : slips.globalMatch(text)) {
        if (match.capturedStart() > reached) break;
        if (const int slip = match.lastCapturedIndex(); slip > 0) {
            refuse_at(text, match.capturedStart(), QString("not valid JSON: ") + causes.at(slip - 1));
        }
    }
    const qsizetype place = std::max<qsizetype>(text.left(reached).lastIndexOf(QRegularExpression(R"(\S)")), 0);
    refuse_at(text, place, "not valid JSON: " + error.errorString());
}

/// Qt would take the last without a word.
void refuse_repeated_keys(const QString& text) {
    static const QRegularExpression tokens("(" + string_pattern + R"re()(\s*+:)?|[{}])re");
    QList<QSet<QString>> open_objects;
    for (const QRegularExpressionMatch& token : tokens.globalMatch(text)) {
        if (token.capturedView() == u"{") open_objects.emplace_back();
        if (token.capturedView() == u"}") open_objects.removeLast();
        if (token.capturedView(2).isEmpty()) continue;
        const QString key = QJsonDocument::fromJson('[' + token.captured(1).toUtf8() + ']')[0].toString();
        if (open_objects.last().contains(key)) {
            refuse_at(text, token.capturedStart(),
                      QString::fromStdString("the key " + in_quotes(key.toStdString()) + " is given twice"));
        }
        open_objects.last().insert(key);
    }
}

}  // namespace

QJsonObject parse_json_object(const QByteArray& json) {
    QStringDecoder decoder(QStringConverter::encodingForData(json).value_or(QStringConverter::Utf8));
    const QString text = decoder(json);
    if (decoder.hasError()) throw UsageError("a recipe is UTF-8 text, and this is not");
    if (text.trimmed().isEmpty()) throw UsageError("the recipe is empty");
    QJsonParseError error{};
    const QJsonDocument document = QJsonDocument::fromJson(text.toUtf8(), &error);
    if (error.error != QJsonParseError::NoError) refuse_syntax(text, error);
    refuse_repeated_keys(text);
    return document.object();
}

void refuse_other_keys(const QJsonObject& object, const std::vector<std::string>& known) {
    for (const QString& key : object.keys()) {
        if (std::find(known.begin(), known.end(), key.toStdString()) == known.end()) {
            throw UsageError("unknown key " + in_quotes(key.toStdString()) + "; the keys are " + comma_list(known));
        }
    }
}

QJsonValue member(const QJsonObject& object, const QString& key, QJsonValue::Type type, const QString& wanted) {
    QJsonValue value = object[key];
    if (value.isNull() || value.isUndefined()) return {};
    if (value.type() != type) throw UsageError(QString("\"%1\" must be %2").arg(key, wanted).toStdString());
    return value;
}

}  // namespace warpshop
