#include <gtest/gtest.h>

#include "gpu/core/compare.h"
#include "gpu/core/host_memory.h"
#include "gpu/filters/registry.h"
#include "tests/support/faulty_device.h"
#include "tests/support/gpu.h"

namespace warpshop {
namespace {

constexpr size_t picture_bytes = size_t{64} << 20U;

/// Whether a freed buffer comes back after one of another size was taken. Memory new from the system holds no 7.
bool comes_back_after(size_t other_bytes) {
    *static_cast<volatile std::byte*>(allocate_host(picture_bytes).get()) = std::byte{7};
    const Buffer other = allocate_host(other_bytes);
    const Buffer again = allocate_host(picture_bytes);
    return *static_cast<const volatile std::byte*>(again.get()) == std::byte{7};
}

TEST(HostMemory, IsReusedOnlyWhileThatIsAskedForAndMakesRoomForOtherSizes) {
    EXPECT_FALSE(comes_back_after(1000));
    const HostMemoryReuse reuse;
    EXPECT_TRUE(comes_back_after(1000));
    EXPECT_FALSE(comes_back_after(2 * picture_bytes));
}

TEST(GpuEngine, AllocatesNothingForALikePicture) {
    WARPSHOP_NEED_GPU();
    test::DeviceLog log;
    Engine engine(test::faulty_engine(Processor::cuda, log));
    // Large enough to cross the bus in bands.
    const Image source = make_noise({2001, 1500}, 1);
    const Stack stack{{parse_step("flip"), parse_step("median"), parse_step("crop:x=100")}};
    const Image expected = Engine({.device = {DeviceChoice::Kind::cpu}}).apply(source, stack);
    engine.apply(source, stack);
    const int allocations = log.allocations;
    for (int picture = 0; picture < 3; ++picture) {
        EXPECT_EQ(difference(engine.apply(source, stack).view(), expected.view()).differing_pixels, 0U);
    }
    EXPECT_EQ(log.allocations, allocations);
}

}  // namespace
}  // namespace warpshop
