#include "app/document/auto_tone.h"

#include <algorithm>

#include "app/document/photo_steps.h"
#include "app/render/survey.h"
#include "gpu/core/color_conversion.h"
#include "gpu/core/pixel_difference.h"

namespace warpshop {
namespace {

/// The brightness of a sample of the result, as a screen shows it.
class Tones {
public:
    Tones(const Image& source, const Stack& stack, const std::stop_token& stop) {
        const Image sample = sample_result(source, stack, stop);
        const ImageInfo& info = sample.info();
        const ColorConversion to_srgb(info.colors, {});
        const double full = info.full_scale();
        for (int y = 0; y < info.height; ++y) {
            for (int x = 0; x < info.width; ++x) {
                const Levels pixel = read_levels(sample.view(), x, y);
                const auto [red, green, blue] = to_srgb({pixel.c[0] / full, pixel.c[1] / full, pixel.c[2] / full});
                const double luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
                if (pixel.c[3] > 0 && std::isfinite(luma)) sorted_.push_back(std::clamp(luma, 0.004, 1.0));
            }
        }
        if (sorted_.empty()) sorted_.push_back(0.5);
        std::ranges::sort(sorted_);
    }

    double quantile(double share) const {
        return sorted_[static_cast<size_t>(share * static_cast<double>(sorted_.size() - 1))];
    }
    double share_below(double tone) const {
        return static_cast<double>(std::ranges::lower_bound(sorted_, tone) - sorted_.begin()) /
               static_cast<double>(sorted_.size());
    }

private:
    std::vector<double> sorted_;
};

double setting(double value, double least, double most) {
    return std::round(std::clamp(value, least, most) * 100) / 100 + 0.0;
}

double stops_between(double from, double to) { return 2.2 * std::log2(to / from); }

}  // namespace

Stack with_auto_tone(const Image& source, Stack stack, const std::stop_token& stop) {
    set_panel_values(stack.steps, "exposure", {{"stops", 0.0}});
    set_panel_values(stack.steps, "tone", {{"highlights", 0.0}, {"shadows", 0.0}, {"whites", 0.0}, {"blacks", 0.0}});

    // Only half of the way to middle gray, as a night should stay dark and snow bright.
    Tones tones(source, stack, stop);
    const double headroom = std::max(stops_between(tones.quantile(0.98), 1.05), 0.0);
    const double stops = std::min(stops_between(tones.quantile(0.5), 0.46) / 2, headroom);
    set_panel_values(stack.steps, "exposure", {{"stops", setting(stops, -0.7, 2.5)}});

    tones = {source, stack, stop};
    set_panel_values(stack.steps, "tone",
                     {{"highlights", setting(-2.5 * (1 - tones.share_below(0.78)), -0.7, 0)},
                      {"shadows", setting(1.3 * tones.share_below(0.22), 0, 0.6)}});

    tones = {source, stack, stop};
    set_panel_values(stack.steps, "tone",
                     {{"whites", setting(4 * (0.97 / tones.quantile(0.998) - 1), 0, 0.7)},
                      {"blacks", setting((0.02 - tones.quantile(0.002)) / 0.08, -0.8, 0)}});
    return stack;
}

}  // namespace warpshop
