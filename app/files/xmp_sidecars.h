#pragma once

#include "app/files/metadata/rating.h"
#include "app/files/shots.h"

namespace warpshop {

/// Those that exist, the newest first: `IMG.CR2.xmp` as darktable and digiKam name it, and `IMG.xmp` as Lightroom does.
QStringList xmp_sidecars_of(const ShotFiles& shot);

/// That of the newest sidecar that states one.
std::optional<Rating> sidecar_rating(const ShotFiles& shot);
/// Or else that of the first file itself.
Rating rating_of(const ShotFiles& shot);

/// Into each of its sidecars, and into new ones where another program would look. `was` is what the user saw before.
/// Each file is replaced whole or not at all. Throws Error.
void write_rating(const ShotFiles& shot, const Rating& was, const Rating& rating);

/// A picture's own packet, with the rating, the keywords and the rest that its sidecars have.
QByteArray with_xmp_sidecars(QByteArray xmp, const QString& picture);

}  // namespace warpshop
