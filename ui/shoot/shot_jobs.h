#pragma once

#include "app/files/metadata/rating.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

class Filmstrip;
class Opener;
class Saver;

/// Changes the files of the selected shots, off the UI thread. Cheap to copy.
struct ShotJobs {
    Workspace workspace;
    Filmstrip& strip;
    Opener& opener;
    Saver& saver;

    /// `change` is also given the first shot's rating, so that a switch turns all the same way. A rating shows only
    /// once it is on the disk.
    void rate(const std::function<void(Rating&, const Rating& first)>& change) const;
    // These three ask first.
    void rename() const;
    void move() const;
    void trash() const;
};

}  // namespace warpshop
