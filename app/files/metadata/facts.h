#pragma once

#include <QDateTime>

#include "app/files/metadata/rating.h"

namespace warpshop {

/// What a picture's own file says of the shot. A member is empty or 0 where it does not say.
struct Facts {
    QString camera = {};
    QString lens = {};
    double seconds = 0;
    double f_number = 0;
    double focal_length = 0;
    double iso = 0;
    /// Or else when the file was last written.
    QDateTime taken = {};
    Rating rating = {};

    /// Such as `1/250 s   f/2.8   ISO 200   50 mm`.
    QString exposure() const;
};

/// It decodes no pixels, and reads only the head of most files.
Facts facts_of(const QString& path);

}  // namespace warpshop
