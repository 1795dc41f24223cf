#include "app/document/look_parts.h"

#include <gtest/gtest.h>

#include "gpu/core/group.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

std::string pasted_with(const LookParts& parts) {
    const auto stack_of = [](std::initializer_list<const char*> steps) {
        Stack stack;
        for (const char* step : steps) stack.steps.push_back(parse_step(step));
        return stack;
    };
    const Stack own = stack_of({"exposure:stops=1,tint=0.1", "color:hue=1", "crop:x=1", "text:text=own"});
    Stack other = stack_of({"heal:spots=0.5/0.5/0.1", "exposure:stops=2,tint=0.2", "rotate:angle=2", "crop:x=2",
                            "unsharp", "fill", "text:text=other"});
    other.steps.push_back(make_group("Sky", {parse_step("invert")}));
    other.steps.back().set_mask({{.to = {0, 1}}});
    std::string text;
    for (const Step& step : with_look_of(own, other, parts).steps) text += format_step(step) + ' ';
    return text;
}

TEST(PartsOfALook, OnlyThoseThatAreChosenArePasted) {
    using enum LookPart;
    EXPECT_EQ(pasted_with(usual_look_parts()), "crop:x=1 exposure:stops=2,tint=0.2 unsharp text:text=own ");
    EXPECT_EQ(pasted_with({white}), "crop:x=1 exposure:stops=1,tint=0.2 color:hue=1 text:text=own ");
    EXPECT_EQ(pasted_with({light}), "crop:x=1 exposure:stops=2,tint=0.1 color:hue=1 text:text=own ");
    EXPECT_EQ(pasted_with({detail, color}), "crop:x=1 exposure:stops=1,tint=0.1 unsharp text:text=own ");
    EXPECT_EQ(pasted_with({frame, local, marks}),
              "rotate:angle=2 crop:x=2 exposure:stops=1,tint=0.1 color:hue=1 group text:text=own text:text=other ");
}

TEST(PartsOfALook, APastedAdjustmentOfAnObjectGoesBeforeTheRemovals) {
    Step removal = parse_step("remove");
    removal.mask = {{.form = Form::ellipse}};
    Step adjustment = make_group("Sky", {parse_step("invert")});
    adjustment.mask = {{.form = Form::object}};
    EXPECT_EQ(with_look_of({{removal}}, {{adjustment}}, {LookPart::local}).steps, (std::vector{adjustment, removal}));
}

}  // namespace
}  // namespace warpshop
