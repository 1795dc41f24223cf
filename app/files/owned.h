#pragma once

#include <memory>

namespace warpshop {

template <auto release>
struct Releaser {
    template <class T>
    void operator()(T* object) const {
        release(object);
    }
};

/// An object of a C library, with the function that frees it.
template <class T, auto release>
using Owned = std::unique_ptr<T, Releaser<release>>;

}  // namespace warpshop
