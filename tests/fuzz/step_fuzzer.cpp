#include <cstdint>
#include <cstdlib>
#include <optional>

#include "gpu/core/error.h"
#include "gpu/core/step.h"
#include "gpu/filters/registry.h"

/// A STEP is refused as wrong usage, or survives being written and read again.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace warpshop;
    std::optional<Step> step;
    try {
        step = parse_step({reinterpret_cast<const char*>(data), size});
    } catch (const UsageError&) {
        return 0;
    }
    if (parse_step(format_step(*step)) != *step) std::abort();
    return 0;
}
