#pragma once

#include <QJsonObject>

namespace warpshop {

/// The object in a JSON file as people save it; empty for any other value. Throws UsageError, giving the line, the
/// column and the text there, also for a key that an object has twice.
QJsonObject parse_json_object(const QByteArray& json);

}  // namespace warpshop
