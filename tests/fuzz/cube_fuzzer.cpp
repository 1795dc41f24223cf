#include <cstdint>
#include <cstdlib>

#include "gpu/core/error.h"
#include "gpu/filters/lut/cube.h"

/// A table is refused as wrong usage, or has all the entries that its sizes call for.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
    const auto [curves, lattice] = warpshop::filters::lut::parse_cube({reinterpret_cast<const char*>(data), size});
    if (curves.entries.size() != size_t{3} * curves.size ||
        lattice.entries.size() != size_t{3} * lattice.size * lattice.size * lattice.size)
        std::abort();
    return 0;
} catch (const warpshop::UsageError&) {
    return 0;
}
