#pragma once

#include <list>

#include "app/batch/budget.h"
#include "gpu/engine/engine.h"

namespace warpshop {

/// The engines that a batch's workers take turns with. On a GPU each has its own stream and buffers, so that one
/// picture's transfers overlap another's kernels. On the CPU a filter uses all cores, so there are few.
class EnginePool {
public:
    /// Starts the first engine, and throws as that does. A picture is expected to need `working_bytes`.
    EnginePool(EngineOptions options, size_t working_bytes);

    /// Before any is lent.
    const Engine& first() const { return idle_.front(); }
    /// Waits for an engine. Throws Cancelled, and what `work` throws.
    void lend(const std::function<void(Engine&)>& work, const std::stop_token& stop);

private:
    EngineOptions options_;
    std::mutex mutex_;
    std::list<Engine> idle_;
    Budget turns_;
};

}  // namespace warpshop
