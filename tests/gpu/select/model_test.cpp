#include <gtest/gtest.h>

#include "gpu/cpu/backend.h"
#include "gpu/select/finder.h"
#include "gpu/select/seeded_weights.h"
#include "tests/support/gpu.h"
#include "tests/support/made_object.h"

namespace warpshop::sam {
namespace {

std::string safetensors_of(const std::string& header, const std::vector<float>& values) {
    const uint64_t length = header.size();
    return std::string(reinterpret_cast<const char*>(&length), sizeof length) + header +
           std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
}

TEST(Safetensors, GivesWhatIsThereAndRefusesTheRest) {
    const std::string file = safetensors_of(R"({"a": {"dtype": "F32", "data_offsets": [4, 12]},
        "half": {"dtype": "F16", "data_offsets": [0, 8]}, "long": {"dtype": "F32", "data_offsets": [8, 16]},
        "odd": {"dtype": "F32", "data_offsets": [-8, 0]}, "flat": 3})",
                                            {1, 2, 3});
    const Weights weights = read_safetensors(file);
    EXPECT_EQ(weights("a", 2), (std::vector<float>{2, 3}));
    EXPECT_THROW(weights("a", 3), Error);
    for (const char* name : {"half", "long", "odd", "flat", "missing"}) EXPECT_THROW(weights(name, 2), Error) << name;
    for (size_t length = 0; length < file.size(); ++length)
        EXPECT_THROW(read_safetensors(file.substr(0, length))("a", 2), Error) << length;
}

TEST(Outlines, LoseFaintSpecksAndReachTheBorder) {
    Proposal sky{std::vector<float>(fine_tokens, -5)};
    const auto cell = [](int x, int y) { return y * outline_side + x; };
    for (int y = 1; y < 100; ++y) std::fill_n(&sky.logits[cell(1, y)], outline_side - 2, 5.F);
    sky.logits[cell(50, 50)] = -0.5F;
    sky.logits[cell(50, 200)] = 0.5F;
    sky.logits[cell(50, 100)] = -1.5F;
    std::fill_n(&sky.logits[cell(100, 200)], 3, 4.F);
    const std::vector<int8_t> cells = outline_of(sky, {}).cells;
    for (const int inside : {cell(0, 0), cell(255, 40), cell(50, 50), cell(101, 200)})
        EXPECT_EQ(cells[inside], Outline::sure) << inside;
    EXPECT_EQ(cells[cell(50, 200)], -Outline::sure);
    EXPECT_EQ(cells[cell(50, 100)], -12);
}

Image made_view() { return test::MadeObject{view_side, view_side}.picture(); }

TEST(Finding, GoesOnWithTheCpuUnlessCudaIsDemanded) {
    const auto no_device = [](int /*index*/, size_t /*cap*/) -> std::unique_ptr<Backend> { throw DeviceError("gone"); };
    const auto load = [] { return seeded_weights; };
    EXPECT_THROW(Finder(load, {.device = {DeviceChoice::Kind::cuda}, .open_device = no_device}).see(made_view(), {}),
                 DeviceError);

    Finder finder(load, {.open_device = no_device});
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(finder.see(made_view(), {}, stop.get_token()), Cancelled);
    EXPECT_EQ(finder.cpu_reason(), "gone");
    finder.see(made_view(), {});
    const Prompts most{std::vector<Point>(max_prompt_points, {0.5, 0.5}), {}, {{Point{0, 0}, {1, 1}}}};
    const Findings first = finder.find(most);
    EXPECT_TRUE(finder.find({{{0.1, 0.9}}}).outlines != first.outlines);
    EXPECT_TRUE(finder.find(most).outlines == first.outlines);
}

TEST(GpuModel, AgreesWithTheCpu) {
    WARPSHOP_NEED_GPU();
    const auto cpu = cpu::open_backend();
    const auto gpu = cuda::open_backend(0);
    Model on_cpu(*cpu, seeded_weights);
    Model on_gpu(*gpu, seeded_weights);
    on_gpu.see(make_noise({view_side, view_side}, 1));
    for (Model* model : {&on_cpu, &on_gpu}) model->see(made_view());
    for (const Prompts& prompts :
         {Prompts{{{0.5, 0.5}}},
          Prompts{std::vector<Point>(40, {0.2, 0.3}), {{0.9, 0.1}}, {{Point{0.8, 0.7}, {0.1, 0}}}}}) {
        const Proposals expected = on_cpu.propose(prompts);
        const Proposals found = on_gpu.propose(prompts);
        for (size_t index = 0; index < expected.size(); ++index) {
            const auto [least, most] = std::ranges::minmax(expected[index].logits);
            ASSERT_GT(most - least, 1);
            for (int cell = 0; cell < fine_tokens; ++cell)
                ASSERT_NEAR(found[index].logits[cell], expected[index].logits[cell], 1e-4 * (most - least)) << cell;
            EXPECT_NEAR(found[index].score, expected[index].score, 1e-4);
        }
    }
}

TEST(GpuModel, ACardTooSmallLeavesTheWorkToTheCpu) {
    WARPSHOP_NEED_GPU();
    Finder finder([] { return seeded_weights; }, {.memory_cap = size_t{200} << 20U});
    finder.see(made_view(), {});
    EXPECT_NE(finder.cpu_reason().find("memory"), std::string::npos);
}

}  // namespace
}  // namespace warpshop::sam
