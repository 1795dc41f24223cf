#pragma once

#include <gtest/gtest.h>

#include "gpu/engine/engine.h"
#include "tests/support/gpu.h"

namespace warpshop::test {

/// A suite that runs once on the CPU and once on the GPU; see WARPSHOP_ON_BOTH_PROCESSORS.
class OnProcessor : public testing::TestWithParam<Processor> {
protected:
    void SetUp() override {
        if (GetParam() == Processor::cuda) {
            WARPSHOP_NEED_GPU();
        }
        engine_ = std::make_unique<Engine>(options());
    }

    static EngineOptions options(size_t memory_cap = 0) {
        return {{GetParam() == Processor::cuda ? DeviceChoice::Kind::cuda : DeviceChoice::Kind::cpu}, memory_cap};
    }
    Engine& engine() { return *engine_; }
    Image applied(const Image& source, std::vector<Step> steps, Precision precision = Precision::file) {
        return engine_->apply(source, {std::move(steps), precision});
    }

private:
    std::unique_ptr<Engine> engine_;
};

/// All six formats, and those with colour also with alpha.
inline std::vector<ImageInfo> every_kind(int width, int height) {
    std::vector<ImageInfo> kinds;
    for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
        kinds.insert(kinds.end(), {{width, height, gray_format(depth)},
                                   {width, height, rgba_format(depth)},
                                   {width, height, rgba_format(depth), true}});
    }
    return kinds;
}

inline std::string kind_name(const ImageInfo& info) {
    return std::string(format_name(info.format)) + (info.has_alpha ? " with alpha" : "");
}

}  // namespace warpshop::test

#define WARPSHOP_ON_BOTH_PROCESSORS(Suite)                                 \
    INSTANTIATE_TEST_SUITE_P(Cpu, Suite, testing::Values(Processor::cpu)); \
    INSTANTIATE_TEST_SUITE_P(Gpu, Suite, testing::Values(Processor::cuda))
