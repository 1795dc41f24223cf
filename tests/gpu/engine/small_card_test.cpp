#include <gtest/gtest.h>

#include <cstdlib>

#include "gpu/engine/engine.h"
#include "gpu/filters/registry.h"
#include "tests/support/gpu.h"
#include "tests/support/stacks.h"

#ifdef WARPSHOP_HAS_CUDA
#include "gpu/cuda/context.h"
#endif

namespace warpshop::test {
namespace {

TEST(SmallCard, TensorCoresAreToldByName) {
    for (const char* name : {"NVIDIA GeForce GTX 1660 SUPER", "NVIDIA GeForce MX450", "NVIDIA T400", "Quadro T2000"}) {
        EXPECT_FALSE(cuda::card_has_tensor_cores(75, name)) << name;
    }
    for (const char* name : {"NVIDIA GeForce RTX 2060", "Quadro RTX 4000", "NVIDIA TITAN RTX", "Tesla T4"}) {
        EXPECT_TRUE(cuda::card_has_tensor_cores(75, name)) << name;
    }
    EXPECT_TRUE(cuda::card_has_tensor_cores(86, "NVIDIA A10"));
}

class GpuSmallCard : public testing::Test {
protected:
    void SetUp() override {
        WARPSHOP_NEED_GPU();
        const bool was_set = std::getenv(limits) != nullptr;
        setenv(limits, "turing", 1);
        engine.emplace();
        if (!was_set) unsetenv(limits);
    }

    static constexpr const char* limits = "WARPSHOP_CUDA_LIMITS";
    std::optional<Engine> engine;
};

TEST_F(GpuSmallCard, GaussianDoesWithoutTensorCores) {
    engine->with_pipeline(shared_noise({64, 64}), [&](Pipeline& pipeline, Backend&) {
        Graph graph;
        const Rendered rendered = pipeline.get(graph, engine->plan({stack_of({"gaussian"})}, {64, 64}));
        EXPECT_EQ(rendered.passes.at(0).timing.launches.at(0).kernel, "gaussian_fused");
    });
}

TEST_F(GpuSmallCard, TheTallestSobelTileFits) {
    for (const int width : {4, 8, 16, 20}) {
        const auto source = shared_noise({width, 2000});
        EXPECT_TRUE(
            same_picture(engine->apply(*source, {stack_of({"sobel:color=channels,variant=shared,threads=1024"})}),
                         apply_on_cpu(*source, stack_of({"sobel:color=channels"}))));
    }
    EXPECT_EQ(engine->cpu_reason(), "");
}

#ifdef WARPSHOP_HAS_CUDA
TEST_F(GpuSmallCard, ALaunchThatDoesNotFitIsRefusedAndTheDeviceGoesOn) {
    const auto source = shared_noise({64, 64, PixelFormat::rgba8, true});
    const auto steps = stack_of({"bilateral:radius=16"});
    const Image expected = engine->apply(*source, {steps});

    // That step takes all of Turing's shared memory, so it cannot fit a card with any less.
    Engine smaller;
    const_cast<cudaDeviceProp&>(smaller.backend().gpu()->properties()).sharedMemPerBlockOptin = 60'000;
    EXPECT_THROW(smaller.apply(*source, {steps}), UsageError);
    EXPECT_TRUE(
        same_picture(smaller.apply(*source, {stack_of({"invert"})}), apply_on_cpu(*source, stack_of({"invert"}))));
    EXPECT_EQ(smaller.cpu_reason(), "");
    EXPECT_TRUE(same_picture(engine->apply(*source, {steps}), expected));
}
#endif

TEST(GpuKernelCode, TheBackendKnowsWhenTheDriverCompiles) {
    WARPSHOP_NEED_GPU();
    const char* forced = std::getenv("CUDA_FORCE_PTX_JIT");
    const std::string own_code = "sm_" + std::to_string(cuda::list_devices()[0].architecture);
    if (forced == nullptr && cuda::build_description().find(own_code) == std::string::npos)
        GTEST_SKIP() << "no " << own_code;
    EXPECT_EQ(cuda::open_backend(0)->compiles_on_first_use(), forced != nullptr);
}

}  // namespace
}  // namespace warpshop::test
