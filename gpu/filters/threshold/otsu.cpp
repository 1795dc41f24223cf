#include "gpu/filters/threshold/otsu.h"

#include <algorithm>
#include <numeric>

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/resize/weights.h"

namespace warpshop::filters::threshold {
namespace {

std::vector<int> sampled_places(int size) {
    constexpr int most_samples = 320;
    return resize::nearest_indices(size, std::min(size, most_samples));
}

std::vector<double> sorted_lumas(const ImageView& picture) {
    std::vector<double> lumas;
    const std::vector<int> columns = sampled_places(picture.info.width);
    for (const int y : sampled_places(picture.info.height)) {
        for (const int x : columns) {
            const plain::Color color = plain::read(picture, x, y);
            const double luma = plain::luma(color, picture.info.depth());
            if (std::isfinite(luma) && color[plain::alpha] > 0) lumas.push_back(luma);
        }
    }
    std::ranges::sort(lumas);
    return lumas;
}

}  // namespace

double otsu_level(const ImageView& picture) {
    std::vector<double> lumas = sorted_lumas(picture);
    if (lumas.empty()) return 0.5;
    // A few hot pixels would otherwise make a class of their own.
    const double low = lumas[lumas.size() / 1000];
    const double high = lumas[lumas.size() - 1 - lumas.size() / 1000];
    for (double& luma : lumas) luma = low < high ? std::clamp(luma, low, high) : luma;

    const double total = std::accumulate(lumas.begin(), lumas.end(), 0.0);
    double level = lumas.front();
    double widest = 0;
    double sum_below = 0;
    for (size_t count = 1; count < lumas.size(); ++count) {
        sum_below += lumas[count - 1];
        const auto below = static_cast<double>(count);
        const auto above = static_cast<double>(lumas.size() - count);
        const double gap = (total - sum_below) / above - sum_below / below;
        if (lumas[count] == lumas[count - 1] || below * above * gap * gap <= widest) continue;
        widest = below * above * gap * gap;
        level = (lumas[count - 1] + lumas[count]) / 2;
    }
    // Between two whole levels, rounding to a float moves no pixel to the other side.
    if (picture.info.depth() != Depth::f32) level = std::ceil(level) - 0.5;
    return static_cast<float>(level / picture.info.full_scale());
}

FilterSurvey otsu_survey(const ImageInfo& input) {
    static const Filter level = survey_filter(
        [](const Job& job) { *job.output.row<float>(0) = static_cast<float>(otsu_level(job.input)); }, nullptr,
        [](const Step& /*step*/, const ImageInfo& /*samples*/) {
            return ImageInfo{1, 1, PixelFormat::gray32f};
        });
    // Sorting so few samples is no work for a GPU.
    return {sampled_places(input.width), sampled_places(input.height), with_variant(Step(level), "cpu")};
}

}  // namespace warpshop::filters::threshold
