#include "gpu/core/group.h"

#include "gpu/core/error.h"
#include "gpu/core/stack.h"

namespace warpshop {
namespace {

void refuse_to_run(const Job& /*job*/) {
    throw UsageError("a group has no kernel of its own; choose one of its filters");
}

}  // namespace

Step make_group(std::string name, std::vector<Step> members) {
    static const Filter filter{
        .id = std::string(group_id),
        .label = "Local Adjustment",
        .help = "Several steps under one mask.",
        .variants = {{"cpu", {}, Role::cpu, refuse_to_run}, {"tuned", {}, Role::tuned, refuse_to_run}},
        .output = [](const Step& step, const ImageInfo& input) { return output_info(step.members, input); },
    };
    for (const Step& member : members) {
        if (!takes_mask(*member.filter) || member.filter->is_given)
            throw UsageError(member.filter->id + ": it works on the whole picture, so it cannot be in a group");
    }
    Step group(filter);
    group.name = std::move(name);
    group.members = std::move(members);
    return group;
}

std::vector<Step> working_steps(std::span<const Step> steps) {
    std::vector<Step> working;
    for (const Step& step : steps) {
        if (!step.enabled) continue;
        const std::vector<Step> own = step.is_group() ? working_steps(step.members) : std::vector{step};
        working.insert(working.end(), own.begin(), own.end());
    }
    return working;
}

}  // namespace warpshop
