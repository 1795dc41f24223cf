#pragma once

#include "gpu/core/stack.h"

namespace warpshop {

/// The stack for one picture. A RAW's begins with `develop` and `lens` and has a `look`; an HDR photograph's has a
/// `look`. Where there are several of one, the last counts. Any other picture has no capture, and keeps its steps.
Stack completed(Stack stack, const std::shared_ptr<const Capture>& capture);

/// The picture as it was opened, in the frame that the completed stack gives it.
Stack unedited(const Stack& stack);

/// Steps stored before there were looks, with what gives the picture that they gave.
Stack with_plain_rendering(const Stack& stack, const Capture& capture);

}  // namespace warpshop
