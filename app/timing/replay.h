#pragma once

#include "app/timing/records.h"
#include "gpu/bench/race.h"

namespace warpshop {

/// Records that one race repeats: of one step and one picture.
struct ReplayHeat {
    Step step;
    ImageInfo input;
    RaceOptions options;
    std::vector<Record> records;
};

struct Replay {
    std::vector<ReplayHeat> heats;
    /// A sentence for each kind of record that cannot be repeated here.
    QStringList omissions;
};

Replay plan_replay(const std::vector<Record>& records, Processor processor, uint64_t max_pixels);

}  // namespace warpshop
