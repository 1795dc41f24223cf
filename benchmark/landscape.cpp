#include "benchmark/landscape.h"

#include "gpu/filters/registry.h"

namespace warpshop {

Stack landscape_edit() {
    Stack stack{{}, Precision::full};
    for (const char* step :
         {"exposure:stops=0.3", "tone:shadows=0.6,highlights=-0.3,clarity=0.2", "color:vibrance=0.3",
          "rotate:angle=0.4,interpolation=bicubic,size=crop", "exposure:stops=-0.8", "vignette", "unsharp"}) {
        stack.steps.push_back(parse_step(step));
    }
    stack.steps[4].set_mask({{.from = {0.5, 0}, .to = {0.5, 0.45}}});
    return stack;
}

}  // namespace warpshop
