#pragma once

#include <QString>

namespace warpshop {

bool uses_shared_memory(const QString& ptx);

/// A user's PTX with the hooks of resources/prelude/watch.h put in. Throws UsageError for code that orders its threads
/// in a way that they cannot follow.
QString with_hooks(const QString& ptx, int architecture);

}  // namespace warpshop
