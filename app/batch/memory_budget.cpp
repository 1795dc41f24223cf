#include "app/batch/memory_budget.h"

#include <algorithm>

#include "gpu/core/error.h"

namespace warpshop {

MemoryBudget::Claim::Claim(MemoryBudget& budget, size_t bytes, const std::stop_token& stop)
    : budget_(budget), bytes_(std::min(bytes, budget.total_)) {
    const std::scoped_lock turn(budget_.turn_);
    std::unique_lock lock(budget_.mutex_);
    if (!budget_.released_.wait(lock, stop, [this] { return budget_.free_ >= bytes_; })) throw Cancelled();
    budget_.free_ -= bytes_;
}

MemoryBudget::Claim::~Claim() {
    const std::scoped_lock lock(budget_.mutex_);
    budget_.free_ += bytes_;
    budget_.released_.notify_all();
}

}  // namespace warpshop
