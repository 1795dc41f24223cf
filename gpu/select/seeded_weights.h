#pragma once

#include <cmath>
#include <random>

#include "gpu/select/safetensors.h"

namespace warpshop::sam {

/// Noise of about the real weights' size. The model then selects nothing of use, but does all of its arithmetic.
inline std::vector<float> seeded_weights(const std::string& name, size_t count) {
    std::seed_seq seed(name.begin(), name.end());
    std::minstd_rand random(seed);
    const bool is_gain = name.find("norm") != std::string::npos && name.ends_with("weight");
    const float size = is_gain || name.ends_with("bias") ? 0.2F : 2 / std::pow(static_cast<float>(count), 0.25F);
    std::uniform_real_distribution<float> noise(-size, size);
    std::vector<float> values(count);
    for (float& value : values) value = (is_gain ? 1.F : 0.F) + noise(random);
    return values;
}

}  // namespace warpshop::sam
