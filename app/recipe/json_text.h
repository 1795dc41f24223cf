#pragma once

#include <QJsonObject>

namespace warpshop {

/// The object in a JSON file as people save it; empty for any other value. Throws UsageError, giving the line, the
/// column and the text there, also for a key that an object has twice.
QJsonObject parse_json_object(const QByteArray& json);

/// A misspelt key must not pass for one that was left out. Throws UsageError.
void refuse_other_keys(const QJsonObject& object, const std::vector<std::string>& known);
/// Null where it is missing. Throws UsageError, saying what is `wanted`, for a value of another type.
QJsonValue member(const QJsonObject& object, const QString& key, QJsonValue::Type type, const QString& wanted);

}  // namespace warpshop
