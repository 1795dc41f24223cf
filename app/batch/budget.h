#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace warpshop {

/// Makes threads wait until what they mean to use, such as memory, fits beside what the others hold.
class Budget {
public:
    explicit Budget(size_t amount) : total_(amount), free_(amount) {}

    class Claim {
    public:
        /// Waits its turn. More than the whole budget is granted once nothing else is held. Throws Cancelled.
        Claim(Budget& budget, size_t amount, const std::stop_token& stop);
        ~Claim();
        Claim(const Claim&) = delete;
        Claim& operator=(const Claim&) = delete;

    private:
        Budget& budget_;
        size_t amount_;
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
