#pragma once

#include "gpu/core/error.h"

namespace warpshop {

/// OpenGL and the device cannot share memory; the device itself may be fine.
struct InteropError : Error {
    using Error::Error;
};

}  // namespace warpshop
