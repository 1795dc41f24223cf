#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters {

/// Copies the pixels at which these columns and rows meet. Neither list ever falls.
struct Picking {
    std::vector<int> columns;
    std::vector<int> rows;

    /// Those of a job's part, counted in its input.
    Picking part_for(const Job& job) const;
    friend bool operator==(const Picking&, const Picking&) = default;
};

void run_on_cpu(const Job& job, const Picking& picking);
void run_on_gpu(const Job& job, const Picking& picking);

}  // namespace warpshop::filters
