#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <vector>

namespace warpshop {

/// Lends out objects for reuse. One thread borrows; any thread gives back, by dropping the last pointer, even after
/// the pool is gone.
template <class T>
class LendingPool {
public:
    /// An object that nobody holds, as it was left, or a new one.
    std::shared_ptr<T> borrow() {
        const auto idle = std::ranges::find_if(slots_, [](const auto& slot) { return !slot->lent; });
        const std::shared_ptr<Slot> slot = idle != slots_.end() ? *idle : slots_.emplace_back(std::make_shared<Slot>());
        slot->lent = true;
        return {&slot->object, [slot](T*) { slot->lent = false; }};
    }

    /// Visits the objects that are lent too.
    template <class Visit>
    void for_each(const Visit& visit) {
        for (const auto& slot : slots_) visit(slot->object);
    }

private:
    struct Slot {
        T object{};
        std::atomic<bool> lent = false;
    };

    std::vector<std::shared_ptr<Slot>> slots_;
};

}  // namespace warpshop
