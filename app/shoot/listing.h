#pragma once

#include "app/files/shots.h"

namespace warpshop {

/// As shots_among, each with the file first that stands for it: the RAW, unless only its JPEG has been edited.
QList<ShotFiles> shots_to_show(const QStringList& pictures);

}  // namespace warpshop
