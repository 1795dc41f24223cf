#pragma once

#include <cstdlib>
#include <string>

namespace warpshop::test {

/// A path inside the folder of public test files, such as `images/photos/coffee.png`; nothing if there is no folder.
inline std::string test_data(const std::string& relative = {}) {
    const char* folder = std::getenv("WARPSHOP_TEST_DATA");
    return folder == nullptr || *folder == '\0' ? std::string() : folder + ("/" + relative);
}

}  // namespace warpshop::test

/// First line of a GoogleTest test that calls test_data.
#define WARPSHOP_NEED_TEST_DATA() \
    if (::warpshop::test::test_data().empty()) GTEST_SKIP() << "WARPSHOP_TEST_DATA is not set"
