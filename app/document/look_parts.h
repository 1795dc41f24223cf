#pragma once

#include <set>

#include "gpu/core/stack.h"

namespace warpshop {

/// What can be pasted from one picture to another. Steps that hide or heal never are.
enum class LookPart { white, light, color, detail, effects, lens, frame, local, marks };
using LookParts = std::set<LookPart>;

/// Those that name no place in the picture.
LookParts usual_look_parts();

/// A picture's stack with these parts of another's in place of its own. Local adjustments and marks join its own.
Stack with_look_of(const Stack& own, const Stack& other, const LookParts& parts = usual_look_parts());

}  // namespace warpshop
