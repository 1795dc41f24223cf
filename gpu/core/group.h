#pragma once

#include <span>

#include "gpu/core/step.h"

namespace warpshop {

/// A step that holds steps, and gives them one mask, opacity and blend mode. Throws UsageError for a member that moves
/// pixels or belongs to a camera's file.
Step make_group(std::string name, std::vector<Step> members);

/// Calls `visit` with each step, and then with those that it holds.
template <class Steps, class Visit>
void for_each_step(Steps&& steps, const Visit& visit) {
    for (auto& step : steps) {
        visit(step);
        for_each_step(step.members, visit);
    }
}

/// The steps that are switched on, with a group's members in its place.
std::vector<Step> working_steps(std::span<const Step> steps);

}  // namespace warpshop
