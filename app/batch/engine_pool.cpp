#include "app/batch/engine_pool.h"

#include <tbb/info.h>

#include <QScopeGuard>
#include <algorithm>

namespace warpshop {
namespace {

size_t engine_count(const Engine& first, const EngineOptions& options, size_t working_bytes) {
    constexpr size_t cores_an_engine = 4;
    if (first.processor() == Processor::cpu)
        return (tbb::info::default_concurrency() + cores_an_engine - 1) / cores_an_engine;
    // Each engine would take the whole cap.
    if (options.memory_cap != 0) return 1;
    // nvJPEG does most of its work on the core that holds the engine.
    const size_t most_on_a_gpu = std::clamp(tbb::info::default_concurrency() + 4, 8, 20);
    // As much again for working memory, and again for larger pictures.
    return std::clamp<size_t>(first.backend().available_bytes() / (4 * working_bytes + 1), 1, most_on_a_gpu);
}

}  // namespace

EnginePool::EnginePool(EngineOptions options, size_t working_bytes)
    : options_(std::move(options)), turns_(engine_count(idle_.emplace_back(options_), options_, working_bytes)) {
    if (first().processor() == Processor::cpu) options_.device.kind = DeviceChoice::Kind::cpu;
}

void EnginePool::lend(const std::function<void(Engine&)>& work, const std::stop_token& stop) {
    const Budget::Claim turn(turns_, 1, stop);
    std::list<Engine> lent;
    const auto give_back = qScopeGuard([&] {
        const std::scoped_lock lock(mutex_);
        idle_.splice(idle_.begin(), lent);
    });
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) lent.splice(lent.end(), idle_, idle_.begin());
    work(lent.empty() ? lent.emplace_back(options_) : lent.front());
}

}  // namespace warpshop
