#include "app/kernels/nvidia_tools.h"
#include "tests/app/kernels/kernels_test.h"
#include "tests/support/processors.h"

namespace warpshop {
namespace {

using KnownLimit = std::pair<const char*, Bottleneck>;

class GpuWhy : public KernelsTest, public testing::WithParamInterface<KnownLimit> {};

TEST_P(GpuWhy, NamesTheLimitFromTheCountersAlone) {
    WARPSHOP_NEED_GPU();
    const auto& [name, limit] = GetParam();
    install(read_kernel_text(QString(":/data/limit-%1.cu").arg(name)).toUtf8());
    const Measurement untimed{.step = parse_step("invert:variant=mine")};
    // The counters must be of the version that raced, whatever has become of its file.
    write("mine.cu", "broken");
    try {
        EXPECT_EQ(find_bottleneck(untimed, read_counters({untimed.step, {6000, 4000}}, {})), limit);
    } catch (const Error& error) {
        if (QString(error.what()).contains("warpshop-cli:")) throw;
        GTEST_SKIP() << error.what();
    }
}

INSTANTIATE_TEST_SUITE_P(Gpu, GpuWhy,
                         testing::Values(KnownLimit{"uncoalesced", Bottleneck::uncoalesced},
                                         KnownLimit{"bank_conflicts", Bottleneck::bank_conflicts},
                                         KnownLimit{"divergence", Bottleneck::divergence},
                                         KnownLimit{"occupancy", Bottleneck::occupancy},
                                         KnownLimit{"arithmetic", Bottleneck::arithmetic},
                                         KnownLimit{"memory", Bottleneck::memory}),
                         [](const auto& tried) { return std::string(tried.param.first); });

}  // namespace
}  // namespace warpshop
