#pragma once

#include <cstdlib>

#include "gpu/core/error.h"
#include "gpu/cuda/device.h"

namespace warpshop::test {

/// Why no GPU can be used, or nothing.
inline std::string gpu_problem() {
    try {
        cuda::list_devices();
        return {};
    } catch (const DeviceError& error) {
        return error.what();
    }
}

inline bool gpu_required() {
    const char* setting = std::getenv("WARPSHOP_REQUIRE_GPU");
    return setting != nullptr && std::string_view(setting) == "1";
}

}  // namespace warpshop::test

/// First line of a GoogleTest test, or SetUp, in a suite named Gpu*: with no GPU it skips, or fails if one is required.
#define WARPSHOP_NEED_GPU()                                                                      \
    if (const std::string gpu_problem = ::warpshop::test::gpu_problem(); !gpu_problem.empty()) { \
        ASSERT_FALSE(::warpshop::test::gpu_required()) << gpu_problem;                           \
        GTEST_SKIP() << gpu_problem;                                                             \
    }
