#include "app/batch/budget.h"

#include <algorithm>

#include "gpu/core/error.h"

namespace warpshop {

Budget::Claim::Claim(Budget& budget, size_t amount, const std::stop_token& stop)
    : budget_(budget), amount_(std::min(amount, budget.total_)) {
    const std::scoped_lock turn(budget_.turn_);
    std::unique_lock lock(budget_.mutex_);
    if (!budget_.released_.wait(lock, stop, [this] { return budget_.free_ >= amount_; })) throw Cancelled();
    budget_.free_ -= amount_;
}

Budget::Claim::~Claim() {
    const std::scoped_lock lock(budget_.mutex_);
    budget_.free_ += amount_;
    budget_.released_.notify_all();
}

}  // namespace warpshop
