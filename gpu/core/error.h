#pragma once

#include <stdexcept>

namespace warpshop {

/// A failure whose message is fit to show to the user.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The request itself is wrong: an unknown name, a value out of range, a variant that refuses the step.
struct UsageError : Error {
    using Error::Error;
};

/// CUDA is missing or has failed.
struct DeviceError : Error {
    using Error::Error;
};

/// The device still works, but it or its budget is full.
struct OutOfDeviceMemory : DeviceError {
    using DeviceError::DeviceError;
};

/// A user's own code crashed, ran out of time or wrote where it must not. The device is unharmed.
struct KernelFault : Error {
    using Error::Error;
};

struct Cancelled : Error {
    Cancelled() : Error("cancelled") {}
};

}  // namespace warpshop
