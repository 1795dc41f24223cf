#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/core/image_view.h"

namespace warpshop {

/// Which metadata to leave out, each with all before it. `personal` adds serial numbers and the camera's owner.
/// The colour profile always stays.
enum class Strip { none, gps, personal, all };
inline constexpr std::array<std::string_view, 4> strip_names{"none", "gps", "private", "all"};

inline std::string_view strip_name(Strip strip) { return strip_names.at(static_cast<size_t>(strip)); }
/// Throws UsageError.
Strip parse_strip(std::string_view name);

inline constexpr std::array<std::string_view, 3> output_profile_names{"srgb", "display-p3", "adobe-rgb"};

inline constexpr int default_quality = 92;

struct SaveOptions {
    /// 1 to 100, for the formats that compress with loss. Without it, a lossless file stays so in its own format.
    std::optional<int> quality = {};
    bool lossless = false;
    /// Converts the pixels to one of output_profile_names, or to an ICC file's colours. Empty keeps the picture's.
    std::string profile = {};
    Strip strip = Strip::none;
    /// A shallower depth than the pixels' is then no loss. Nothing keeps theirs.
    std::optional<Depth> depth = {};
    /// What the file says of its size on paper; no pixel changes. 0 keeps the picture's.
    int dpi = 0;

    friend bool operator==(const SaveOptions&, const SaveOptions&) = default;
};

/// What the options come to for one file.
struct Compression {
    int quality = default_quality;
    bool lossless = false;
};

}  // namespace warpshop
