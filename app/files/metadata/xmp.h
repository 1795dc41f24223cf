#pragma once

#include <optional>

#include "app/files/metadata/revision.h"

namespace warpshop {

/// The same bytes if there is nothing to take out. Nothing if the packet cannot be read.
std::optional<QByteArray> revise_xmp(const QByteArray& xmp, const Revision& revision);

}  // namespace warpshop
