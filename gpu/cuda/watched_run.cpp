#include "gpu/cuda/watched_run.h"

namespace warpshop::cuda {
namespace {

/// It matches `Setup` in resources/prelude/watch.h, as these sizes do its `Bounds`, `Block` and `Cell`.
struct WatchSetup {
    std::byte* findings;
    std::byte* bounds;
    std::byte* blocks;
    uint32_t block_bytes;
    uint32_t block_count;
    uint32_t cell_count;
    uint32_t filling;
};
constexpr size_t bounds_bytes = 16;
constexpr size_t block_header_bytes = 4 * (32 + 2 * size_t{1024});
constexpr size_t cell_bytes = 24;

constexpr size_t watch_bytes = size_t{32} << 20U;
/// The arrays may lie with gaps between them.
constexpr size_t spare_cells = 256;

}  // namespace

SharedFindings run_watched(Context& context, const Module& module, const sandbox::Order& order, std::byte* base) {
    SharedFindings findings;
    std::byte* const found = context.scratch(0, sizeof findings);
    std::byte* const notes = context.scratch(1, bounds_bytes + watch_bytes);
    check(cudaMemsetAsync(found, 0, sizeof findings, context.stream()), "clear memory");
    for (size_t index = 0; index < order.launch_count; ++index) {
        const sandbox::Launch& launch = order.launches.at(index);
        const size_t cells = module.prepare(context, launch).shared_bytes + spare_cells;
        const size_t block_bytes = block_header_bytes + cells * cell_bytes;
        const size_t blocks = std::min(watch_bytes / block_bytes, size_t{launch.grid[0]} * launch.grid[1]);
        const WatchSetup setup{found,
                               notes,
                               notes + bounds_bytes,
                               static_cast<uint32_t>(block_bytes),
                               static_cast<uint32_t>(blocks),
                               static_cast<uint32_t>(cells),
                               order.filling.value_or(0)};
        check(cudaMemsetAsync(notes, 0, bounds_bytes + blocks * block_bytes, context.stream()), "clear memory");
        check(cudaMemcpyAsync(module.variable("warpshop_watch"), &setup, sizeof setup, cudaMemcpyHostToDevice,
                              context.stream()),
              "upload values");
        module.launch(context, order, index, base);
    }
    check(cudaMemcpyAsync(&findings, found, sizeof findings, cudaMemcpyDeviceToHost, context.stream()),
          "download values");
    context.synchronize();
    return findings;
}

}  // namespace warpshop::cuda
