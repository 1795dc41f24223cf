#pragma once

#include <optional>

#include "app/files/metadata/revision.h"

namespace warpshop {

/// The same bytes if there is nothing to take out. Nothing if the packet cannot be read.
std::optional<QByteArray> revise_xmp(const QByteArray& xmp, const Revision& revision);

/// The names in its regions, its lists of people, and its keywords under People.
QStringList people_tagged_in(const QByteArray& xmp);

/// As Google's cameras keep a depth map or the unblurred original there.
bool holds_further_pictures(const QByteArray& xmp);

/// A JPEG's two packets as one, without such pictures. Nothing if either cannot be read.
std::optional<QByteArray> merged_xmp(const QByteArray& main, const QByteArray& further);

/// With what a sidecar says of the picture, such as its keywords and rights, in place of what the packet says of the
/// same. Nothing if either cannot be read.
std::optional<QByteArray> with_description_of(const QByteArray& xmp, const QByteArray& sidecar);

struct SplitXmp {
    QByteArray main;
    QByteArray rest = {};
    /// In upper-case hexadecimal, as `main` names it.
    QByteArray md5_of_rest = {};
};

/// The largest properties go to `rest`, until `main` has at most `room` bytes. Throws Error.
SplitXmp split_xmp(const QByteArray& xmp, qsizetype room);

}  // namespace warpshop
