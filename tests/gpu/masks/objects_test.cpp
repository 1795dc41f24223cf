#include "gpu/masks/extent.h"
#include "gpu/recipe/stored_recipe.h"
#include "tests/support/made_object.h"
#include "tests/support/processors.h"
#include "tests/support/stacks.h"

namespace warpshop::test {
namespace {

Step with_object(std::string_view text, const Shape& shape) {
    Step step = parse_step(text);
    step.set_mask({shape});
    return step;
}

class Objects : public OnProcessor {
protected:
    /// Of the last step.
    Image mask_of(const std::shared_ptr<const Image>& source, const std::vector<Step>& steps,
                  const std::optional<Rect>& part = {}) {
        Image mask;
        engine().release_memory();
        engine().with_pipeline(source, [&](Pipeline& pipeline, Backend& backend) {
            Graph graph;
            const Plan plan = plan_mask(engine().plan({steps}, source->info()), steps.size() - 1);
            mask = download_from(backend, pipeline.get(graph, plan, part).picture);
        });
        return mask;
    }
    Image mask_of(Image source, const std::vector<Step>& steps) {
        return mask_of(std::make_shared<const Image>(std::move(source)), steps);
    }
};

TEST_P(Objects, TheEdgeIsFoundToAPixelThoughTheOutlineStraysByACell) {
    for (const MadeObject made : {MadeObject{700, 501}, {1500, 2100}, {4100, 1900}}) {
        const Image mask = mask_of(made.picture(), {with_object("invert", made.shape())});
        EXPECT_LT(made.worst_error(mask.view()), 1) << made.width;
    }
}

TEST_P(Objects, EveryDepthHasItsEdgeFound) {
    const MadeObject made{600, 450};
    for (const char* first : {"depth:bits=16", "depth:bits=32"}) {
        const Image mask = mask_of(made.picture(), {parse_step(first), with_object("invert", made.shape())});
        EXPECT_LT(made.worst_error(mask.view()), 1) << first;
    }
}

TEST_P(Objects, ItStaysOnItsSubjectInATurnedAndCroppedPicture) {
    const MadeObject made{900, 600};
    std::vector<Step> steps = stack_of({"crop:x=300,y=50,width=500,height=400", "rotate:angle=20"});
    const Warp to_made = to_source(steps, {made.width, made.height});
    steps.push_back(with_object("invert", made.shape()));
    const Image mask = mask_of(made.picture(), steps);
    for (int y = 100; y < 300; ++y) {
        for (int x = 100; x < 400; ++x) {
            const Point place = to_made({x + 0.5, y + 0.5});
            const double depth = made.depth(place.x, place.y);
            ASSERT_TRUE(std::abs(depth) < 1.5 || (mask.view().row<uint8_t>(y)[x] > 127) == (depth > 0))
                << x << ' ' << y;
        }
    }
}

TEST_P(Objects, AnOutlineMayHaveBeenSeenInATurnedFrame) {
    const MadeObject made{600, 450};
    Selection turned = *made.shape().selection.content;
    Outline& outline = turned.outline.value();
    const std::vector<int8_t> upright = outline.cells;
    outline.frame = {0, -1, 1, 1, 0, 0};
    for (int cell = 0; cell < outline_side * outline_side; ++cell)
        outline.cells[cell % outline_side * outline_side + outline_side - 1 - cell / outline_side] = upright[cell];
    const Shape shape{.form = Form::object, .selection = {std::make_shared<const Selection>(turned)}};
    EXPECT_TRUE(same_picture(mask_of(made.picture(), {with_object("invert", shape)}),
                             mask_of(made.picture(), {with_object("invert", made.shape())}), 1));
}

TEST_P(Objects, ARegionHasTheBytesOfTheWhole) {
    const MadeObject made{2300, 700};
    const auto source = std::make_shared<const Image>(made.picture());
    for (const char* step : {"invert", "fill"}) {
        const std::vector steps{parse_step("exposure:stops=0.5"), with_object(step, made.shape())};
        const Image whole = mask_of(source, steps);
        for (const Rect part : {Rect{1201, 133, 1420, 390}, {0, 340, 2300, 341}, {2299, 699, 2300, 700}}) {
            const Image expected(with_size(whole.info(), part.width(), part.height()));
            copy_pixels(part_of(whole.view(), Rect::of(whole.info()), part), expected.view());
            EXPECT_TRUE(same_picture(mask_of(source, steps, part), expected)) << step;
        }
    }
}

TEST_P(Objects, BothProcessorsAgreeAtAnySize) {
    for (const MadeObject made : {MadeObject{1, 1}, {3, 40}, {131, 2}, {1100, 800}}) {
        const std::vector steps{with_object("exposure:stops=-1.5", made.shape())};
        EXPECT_TRUE(same_picture(applied(made.picture(), steps), apply_on_cpu(made.picture(), steps), 1)) << made.width;
    }
}

TEST_P(Objects, DarkeningLeavesNoRim) {
    const MadeObject made{1000, 700};
    const auto flat = [&](double inside, double outside) {
        Image image({made.width, made.height, PixelFormat::gray8});
        for (int y = 0; y < made.height; ++y) {
            for (int x = 0; x < made.width; ++x) {
                const double share = std::clamp(made.depth(x + 0.5, y + 0.5) / 2 + 0.5, 0.0, 1.0);
                image.view().row<uint8_t>(y)[x] = static_cast<uint8_t>(std::lround(std::lerp(outside, inside, share)));
            }
        }
        return image;
    };
    for (const auto& [inside, outside] : {std::pair{220.0, 60.0}, {60.0, 220.0}}) {
        const Image darkened = applied(flat(inside, outside), {with_object("gain:scale=0.5", made.shape())});
        EXPECT_TRUE(same_picture(darkened, flat(inside / 2, outside), 8)) << inside;
    }
}

TEST_P(Objects, OneThatIsHiddenIsCoveredInFullWithAMargin) {
    const MadeObject made{800, 600};
    const Image mask = mask_of(made.picture(), {with_object("fill", made.shape())});
    for (int y = 0; y < made.height; ++y) {
        for (int x = 0; x < made.width; ++x) {
            const double depth = made.depth(x + 0.5, y + 0.5);
            const int weight = mask.view().row<uint8_t>(y)[x];
            ASSERT_TRUE(depth > -1 ? weight == 255 : depth > -16 || weight == 0) << x << ' ' << y;
        }
    }
}

WARPSHOP_ON_BOTH_PROCESSORS(Objects);

Stack stack_with_shape(const std::string& keys) {
    return read_recipe_text(
               R"({"warpshop": 3, "steps": [{"filter": "fill", "mask": [{"shape": "object")" + keys + "}]}]}", {},
               Unknown::refuse)
        .stack;
}

testing::AssertionResult is_refused(const std::function<void()>& work, const std::string& words) {
    try {
        work();
    } catch (const UsageError& error) {
        return testing::AssertionResult(std::string(error.what()).find(words) != std::string::npos) << error.what();
    }
    return testing::AssertionFailure() << "nothing said " << words;
}

TEST(StoredObjects, ComeBackAsTheyWereAndAreSmall) {
    Selection selection = *MadeObject{600, 400}.shape().selection.content;
    selection.prompts = {{{0.25, 0.5}}, {{0.125, 1}}, {{Point{0, 0.1}, {0.7, 0.9}}}};
    selection.choice = 3;
    selection.outline.value().frame = {0, 1.01, -0.003, -1, 0, 1};
    const Stack stack{
        {with_object("invert", {.form = Form::object, .selection = {std::make_shared<Selection>(selection)}})}};
    const std::string text = write_recipe_text({stack}, {});
    EXPECT_TRUE(read_recipe_text(text, {}, Unknown::refuse).stack == stack);
    EXPECT_LT(text.size(), 20'000U);
}

TEST(StoredObjects, FaultsAreNamed) {
    for (const auto& [keys, words] : std::vector<std::pair<std::string, std::string>>{
             {"", "it needs \"points\""},
             {R"(, "points": [0.5, 0.5])", "must be [x, y]"},
             {R"(, "points": [[320, 200]])", "from 0 to 1"},
             {R"(, "box": [[0, 0]])", "two opposite corners"},
             {R"(, "points": [[0, 0]], "choice": 1.5)", "1, 2 or 3"},
             {R"(, "outline": {"cells": [[100, 32]]})", "256 by 256"},
             {R"(, "outline": {"cells": [[1e18, 32]]})", "damaged"},
             {R"(, "outline": {"cells": [[65536, 300]]})", "damaged"},
             {R"(, "outline": {"frame": [0, 0, 0, 0, 0, 0], "cells": [[65536, 32]]})", "frame"}}) {
        EXPECT_TRUE(is_refused([&keys = keys] { stack_with_shape(keys); }, words));
    }
}

TEST(StoredObjects, OneThatWouldHideNothingIsRefused) {
    const Image source = make_noise({40, 30}, 1);
    EXPECT_TRUE(
        is_refused([&] { apply_on_cpu(source, stack_with_shape(R"(, "points": [[0.5, 0.5]])").steps); }, "no outline"));
    EXPECT_THROW(
        masks::check_hiding(stack_with_shape(R"(, "outline": {"cells": [[65536, -32]]})").steps, source.info()),
        UsageError);
}

}  // namespace
}  // namespace warpshop::test
