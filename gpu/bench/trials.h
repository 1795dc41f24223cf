#pragma once

#include "gpu/core/filter.h"
#include "gpu/core/image.h"

/// The values and pictures that a user's variant is tried on. They follow from its header alone, and are always the
/// same.
namespace warpshop {

/// White overflows sums, black and white has the steepest edges, and a dark picture is full of ties.
enum class Pattern { noise, white, black_and_white, dark };

struct Trial {
    Step step;
    ImageInfo input;
    Pattern pattern = Pattern::noise;

    Image picture() const;
    /// Such as `as box:radius=3, on noise of 131 x 67 pixels`.
    std::string description() const;
};

/// Every combination of the variant's constants; if those are more than `most`, so many of them, with every value.
std::vector<Tuning> all_tunings(const Variant& variant, size_t most);

// Each takes a step that names its variant, and the picture that this is given. Trials that it refuses are left out.

/// The step as it is, on sizes that no block divides and sizes smaller than a block or a radius.
std::vector<Trial> size_trials(const Step& step, const ImageInfo& input);
/// A few, with every constant, for the checks that are slow. The first has the usual values.
std::vector<Trial> watched_trials(const Step& step, const ImageInfo& input);
/// Each parameter's ends and values between, every choice and every constant.
std::vector<Trial> value_trials(const Step& step, const ImageInfo& input);

/// What varies among them, such as `radius 0 to 32 (33 values), HIGH 4 to 32 (4 values)`.
std::string describe_coverage(const std::vector<Trial>& trials);

}  // namespace warpshop
