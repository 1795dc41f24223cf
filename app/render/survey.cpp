#include "app/render/survey.h"

#include <algorithm>
#include <cmath>

#include "gpu/core/pixel_difference.h"
#include "gpu/cpu/backend.h"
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
