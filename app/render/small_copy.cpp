#include "app/render/small_copy.h"

#include <algorithm>
#include <cmath>

#include "gpu/core/pixel_difference.h"
#include "gpu/cpu/backend.h"
#include "gpu/engine/miniature.h"
#include "gpu/engine/pipeline.h"
#include "gpu/filters/registry.h"
#include "gpu/present/presenter.h"

namespace warpshop {
namespace {

std::vector<float> finite_fractions(const ImageView& picture) {
    std::vector<float> fractions;
    for (int y = 0; y < picture.info.height; ++y) {
        for (int x = 0; x < picture.info.width; ++x) {
            const Levels pixel = read_levels(picture, x, y);
            for (int c = 0; c < (picture.info.is_gray() ? 1 : 3) && pixel.c[3] > 0; ++c) {
                if (std::isfinite(pixel.c[c])) fractions.push_back(pixel.c[c] / picture.info.full_scale());
            }
        }
    }
    return fractions;
}

}  // namespace

SmallCopy::SmallCopy(const Image& source, double most_pixels, Pixels pixels, const std::stop_token& stop)
    : factor_(std::min(1.0, std::sqrt(most_pixels / static_cast<double>(source.info().pixels())))),
      image_(shrunken(source, factor_, pixels, stop)) {}

ImageInfo scaled(const ImageInfo& source, double factor) {
    return with_size(source, static_cast<int>(std::ceil(source.width * factor)),
                     static_cast<int>(std::ceil(source.height * factor)));
}

Image shrunken(const Image& source, double factor, SmallCopy::Pixels pixels, const std::stop_token& stop) {
    const ImageInfo copy = scaled(source.info(), factor);
    Step resize = parse_step(pixels == SmallCopy::Pixels::picked ? "resize:filter=nearest" : "resize:filter=bilinear");
    resize.set("width", 1.0 * copy.width);
    resize.set("height", 1.0 * copy.height);
    return Pipeline::run_once(*cpu::open_backend(), source, make_plan({{resize}}, source.info(), Processor::cpu), stop);
}

Plan plan_at_scale(Stack stack, const ImageInfo& copy, double factor) {
    for (Step& step : stack.steps) step = miniature(step, factor);
    return make_plan(stack, copy, Processor::cpu);
}

Image SmallCopy::result(const Stack& stack, const std::stop_token& stop) const {
    return Pipeline::run_once(*cpu::open_backend(), image_, plan_at_scale(stack, image_.info(), factor_), stop);
}

Survey survey_of(const ImageView& picture) {
    const auto backend = cpu::open_backend();
    const auto presenter = make_presenter(*backend);
    Survey survey{presenter->histogram(picture, {})};
    if (std::vector<float> values = finite_fractions(picture); !values.empty()) {
        const auto ranked = [&](size_t rank) {
            std::nth_element(values.begin(), values.begin() + static_cast<ptrdiff_t>(rank), values.end());
            return values[rank];
        };
        const size_t ignored = values.size() / 1000;
        const ValueRange bulk{ranked(ignored), ranked(values.size() - 1 - ignored)};
        if (bulk.high > bulk.low) survey.bulk = bulk;
    }
    const auto [low, high] = survey.bulk;
    if (picture.info.depth() != Depth::u8 && (low < 0 || high > 1 || high < 0.25F)) {
        survey.span = {low < 0 ? low - (high - low) / 20 : 0, high + (high - low) / 20};
    }
    survey.over_span = presenter->histogram(picture, survey.span);
    return survey;
}

}  // namespace warpshop
