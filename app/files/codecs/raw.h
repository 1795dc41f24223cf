#pragma once

#include <QString>

namespace warpshop {

/// Whether LibRaw finds a camera's sensor data in the file, or the file says that it holds some.
bool holds_sensor_data(const QString& path);

}  // namespace warpshop
