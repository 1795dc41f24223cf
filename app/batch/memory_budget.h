#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace warpshop {

/// Makes threads wait until the memory that they mean to use fits beside what the others hold.
class MemoryBudget {
public:
    explicit MemoryBudget(size_t bytes) : total_(bytes), free_(bytes) {}

    class Claim {
    public:
        /// Waits its turn. More than the whole budget is granted once nothing else is held. Throws Cancelled.
        Claim(MemoryBudget& budget, size_t bytes, const std::stop_token& stop);
        ~Claim();
        Claim(const Claim&) = delete;
        Claim& operator=(const Claim&) = delete;

    private:
        MemoryBudget& budget_;
        size_t bytes_;
    };

private:
    /// Held while waiting, so that small claims cannot starve a large one.
    std::mutex turn_;
    std::mutex mutex_;
    std::condition_variable_any released_;
    size_t total_;
    size_t free_;
};

}  // namespace warpshop
