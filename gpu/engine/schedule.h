#pragma once

#include "gpu/engine/plan.h"

/// What must run, and over which pixels, to make a rectangle of one of a plan's pictures.
namespace warpshop {

struct Task {
    /// The number of the picture that it makes, which is one more than its pass's index.
    size_t picture = 0;
    /// It may make more, but only this is right.
    Rect wanted = {};
    Part part = {};
    bool is_whole = false;
    /// Nothing runs: the first input is the result there, as beside a mask.
    bool passes_through = false;
};

struct Schedule {
    /// In the order in which they run.
    std::vector<Task> tasks;
    /// The pictures that they need, and that are made already.
    std::vector<size_t> ready;
};

using IsReady = std::function<bool(size_t picture, const Rect& wanted)>;

/// Unless it `trims`, a whole picture is made from whole pictures, even where a crop leaves most of them out.
/// With `heeds_masks`, a step is left out where its mask does not reach.
Schedule schedule(const Plan& plan, size_t picture, const Rect& wanted, bool trims, const IsReady& is_ready,
                  bool heeds_masks = false);

/// How much memory a pipeline takes. A pass's bytes are those that it reads and writes.
struct Limits {
    /// For pictures that no pass is waiting for.
    size_t cache_bytes = 0;
    /// Where a pass has more, the work is done in regions, whose passes have `region_bytes` at most.
    size_t whole_bytes = SIZE_MAX;
    size_t region_bytes = SIZE_MAX;
    /// The work with the regions' margins, over the work without.
    double most_overlap = 1.5;
    /// Regions also pay where nothing lies between a pass's input and the result.
    bool divides_one_pass = false;

    /// For a result that is made once. A region's pictures fit the last level of the cache.
    static Limits of_a_cpu_run() { return {0, size_t{48} << 20U, size_t{24} << 20U}; }
};

/// How to keep a schedule within limits. With neither member, it runs as it is.
struct Division {
    /// What is to be made on its own, before dividing the rest.
    std::optional<Task> earlier = {};
    /// They cover the last task's rectangle.
    std::vector<Rect> regions = {};
};

Division divide(const Plan& plan, const Schedule& whole, const Limits& limits, const IsReady& is_ready);

/// Whether a run on the CPU holds no picture whole but the source and the result.
bool runs_in_regions(const Plan& plan);

}  // namespace warpshop
