#pragma once

#include <QByteArrayView>

namespace warpshop {

/// The name of a kind of file that Warpshop knows by its first bytes but cannot open, or null.
const char* foreign_kind(QByteArrayView head);

}  // namespace warpshop
