#include "app/shoot/listing.h"

#include <QFileInfo>

#include "app/recipe/sidecar.h"

namespace warpshop {

QList<ShotFiles> shots_to_show(const QStringList& pictures) {
    QList<ShotFiles> shots = shots_among(pictures);
    for (ShotFiles& shot : shots) {
        if (shot.size() > 1 && QFileInfo::exists(sidecar_path(shot[1])) && !QFileInfo::exists(sidecar_path(shot[0])))
            shot.swapItemsAt(0, 1);
    }
    return shots;
}

}  // namespace warpshop
