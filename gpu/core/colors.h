#pragma once

namespace warpshop {

inline constexpr float linear_gamma = 1;

/// The red, green and blue that a picture's values count, as a matrix from their light to sRGB's. White stays white.
struct Primaries {
    float to_srgb[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

    friend bool operator==(const Primaries&, const Primaries&) = default;
};

/// What a picture's values mean. The defaults are sRGB's.
struct Colors {
    /// The tone curve: light is the stored value to this power. 0 stands for the sRGB curve.
    float gamma = 0;
    Primaries primaries = {};

    /// The one by which steps find light. Curves near sRGB's, as Adobe RGB's is, count as sRGB's.
    float working_gamma() const;

    friend bool operator==(const Colors&, const Colors&) = default;
};

}  // namespace warpshop
