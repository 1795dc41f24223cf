#include "app/select/outlines.h"
#include "gpu/cpu/backend.h"
#include "gpu/recipe/json.h"
#include "gpu/recipe/stored_recipe.h"
#include "tests/app/cli/cli_test.h"
#include "tests/support/hub.h"
#include "tests/support/made_object.h"
#include "tests/support/stacks.h"
#include "tests/support/test_data.h"

namespace warpshop {
namespace {

class RealModel : public CliTest {
protected:
    void SetUp() override { WARPSHOP_NEED_MODEL(); }

    static Picture photograph(const std::string& name) {
        return load_picture(test::test_data("images/" + name).c_str());
    }
    static Stack stack_of(const std::string& step) {
        return read_recipe_text(R"({"warpshop": 3, "steps": [)" + step + "]}", {}, Unknown::refuse).stack;
    }
    static Image last_mask(const Image& source, const Stack& stack) {
        return run_on_cpu(source, plan_mask(make_plan(stack, source.info(), Processor::cpu), stack.steps.size() - 1));
    }

    Engine engine{{.device = {DeviceChoice::Kind::cpu}}};
};

double intersection_over_union(const std::vector<float>& logits, const Json& runs) {
    int both = 0;
    int either = 0;
    auto logit = logits.begin();
    for (size_t run = 0; run < runs.size(); ++run) {
        for (int left = runs[run]; left > 0; --left, ++logit) {
            both += run % 2 == 1 && *logit > 0 ? 1 : 0;
            either += run % 2 == 1 || *logit > 0 ? 1 : 0;
        }
    }
    return 1.0 * both / either;
}

TEST_F(RealModel, SelectsWhatPyTorchDoes) {
    WARPSHOP_NEED_TEST_DATA();
    const auto cpu = cpu::open_backend();
    sam::Model model(*cpu, sam::read_safetensors(selecting_model().read()));
    std::string seen;
    for (Json expected : Json::parse(read(":/data/pytorch.json").toStdString())) {
        if (std::exchange(seen, expected["picture"]) != seen) {
            const Picture picture = photograph(seen);
            model.see(engine.apply(picture.image, sam::Sight(picture.image.info(), nullptr).stack));
        }
        const auto places = [&expected](const char* key) {
            std::vector<Point> points;
            for (const Json& place : expected[key]) points.push_back({place[0], place[1]});
            return points;
        };
        Prompts prompts{places("points"), places("without")};
        if (const auto box = places("box"); !box.empty()) prompts.box = {box[0], box[1]};
        const sam::Proposals proposals = model.propose(prompts);
        for (size_t index = 0; index < proposals.size(); ++index) {
            EXPECT_GT(intersection_over_union(proposals[index].logits, expected["masks"][index]), 0.99)
                << seen << index;
            EXPECT_NEAR(proposals[index].score, expected["scores"][index].get<double>(), 0.01) << seen << index;
        }
    }
}

TEST_F(RealModel, OneClickFindsAMadeEdgeAndItsOutlineNeedsNoModel) {
    const test::MadeObject made{3000, 2000};
    save_picture(path("made.bmp"), made.picture().view());
    Stack stack = stack_of(R"({"filter": "invert", "mask": [{"shape": "object", "points": [[0.5, 0.5]]}]})");
    write("prompts.json", write_recipe_text({stack}, {}).c_str());
    const Picture source = load_picture(path("made.bmp"));
    find_outlines(stack, source, engine, {});
    EXPECT_LT(made.worst_error(last_mask(source.image, stack).view()), 1.5);

    write("stored.json", write_recipe_text({stack}, {}).c_str());
    EXPECT_TRUE(ends(shell("warpshop-cli apply made.bmp --device cpu --recipe prompts.json -o found.bmp && "
                           "WARPSHOP_MODEL_DIR=none warpshop-cli apply made.bmp --device cpu --recipe stored.json "
                           "-o stored.bmp && cmp found.bmp stored.bmp"),
                     0));
}

TEST_F(RealModel, TheSkyIsSelectedUpToTheBorderAndAroundTheLighthouse) {
    WARPSHOP_NEED_TEST_DATA();
    const Picture picture = photograph("kodak/kodim19.png");
    Stack stack = stack_of(
        R"({"filter": "invert", "mask": [{"shape": "object", "points": [[0.15, 0.15], [0.85, 0.2], [0.93, 0.49]]}]})");
    find_outlines(stack, picture, engine, {});
    const Image mask = last_mask(picture.image, stack);
    for (const auto& [x, y] : {std::pair{0, 0}, {0, 200}, {511, 300}, {240, 280}, {420, 380}})
        EXPECT_EQ(mask.view().row<uint8_t>(y)[x], 255) << x << ' ' << y;
    for (const auto& [x, y] : {std::pair{310, 130}, {310, 300}, {185, 340}, {30, 340}, {250, 700}})
        EXPECT_EQ(mask.view().row<uint8_t>(y)[x], 0) << x << ' ' << y;
}

}  // namespace
}  // namespace warpshop
