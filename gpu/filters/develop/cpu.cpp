// A thread takes a tile through all the passes, while its planes are in the cache.

#include "gpu/core/image.h"
#include "gpu/cpu/lanes.h"
#include "gpu/cpu/parallel.h"
#include "gpu/filters/develop/demosaic.h"
#include "gpu/filters/develop/develop.h"

namespace warpshop::filters::develop {
namespace {

/// A runner for one thread. Only a pass that touches a `picture` must stop at the end of a row.
class TileRunner {
public:
    template <class Work>
    void each_lane(const char* /*name*/, int columns, int rows, double /*cost*/, const Work& work) const {
        cpu::with_lanes([&]<class Real>() {
            const Work local = work;
            for (int y = 0; y < rows; ++y) {
                if constexpr (requires { local.picture; }) {
                    cpu::for_each_vector<Real>(0, columns, [&](auto x) { local(x, y); });
                } else {
                    for (int x = 0; x < columns; x += Real::count) local(typename Real::Columns{x, Real::count}, y);
                }
            }
        });
    }

    template <class T>
    T* scratch(size_t /*slot*/, size_t count) {
        // Each thread keeps its few megabytes, as fresh pages would cost as much as the passes.
        thread_local std::vector<T> memory;
        if (memory.size() < count) memory.resize(count);
        return memory.data();
    }
};

}  // namespace

void run_cpu(const Job& job) {
    cpu::for_each_tile(job, 512, 192, [&job](const cpu::Tile& tile) {
        demosaic(TileRunner(), job, {tile.x, tile.y, tile.x + tile.width, tile.y + tile.height});
    });
}

}  // namespace warpshop::filters::develop
