#pragma once

#include <span>

#include "gpu/core/step.h"

namespace warpshop::filters::perspective {

/// The values of a `perspective` step.
struct Keystone {
    double vertical = 0;
    double horizontal = 0;
    double shear = 0;

    static Keystone of(const Step& step);
    /// From a place in the result, which has the input's size and no blank corner.
    Projection to_input(const ImageInfo& input) const;

    friend bool operator==(const Keystone&, const Keystone&) = default;
};

/// A line of the input that is upright or level in the scene, whichever it is nearer to.
struct Guide {
    Point from;
    Point to;
};

struct Upright {
    Keystone keystone;
    /// The turn that must follow, counter-clockwise.
    double degrees = 0;
};

/// The least correction that makes the guides upright and level, or comes nearest to it.
Upright fit_to(std::span<const Guide> guides, const ImageInfo& input);

}  // namespace warpshop::filters::perspective
