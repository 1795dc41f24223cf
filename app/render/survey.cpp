#include "app/render/survey.h"

#include "app/files/measured.h"
#include "gpu/cpu/backend.h"
#include "gpu/engine/level.h"
#include "gpu/engine/pipeline.h"
#include "gpu/filters/threshold/otsu.h"
#include "gpu/present/presenter.h"

namespace warpshop {

Image sample_result(const Image& source, const Stack& stack, const std::stop_token& stop) {
    constexpr double sampled_pixels = 100'000;
    const Level level = Level::within(source.info(), sampled_pixels, true);
    return run_on_cpu(source, plan_at_level(stack, source.info(), Processor::cpu, level), stop);
}

double starting_threshold(const ImageView& picture) {
    const double level = filters::threshold::otsu_level(picture);
    const double full = picture.info.full_scale();
    return picture.info.depth() == Depth::f32 ? std::clamp(level, -1e9, 1e9) : std::ceil(level * full) / full;
}

Survey survey_of(const ImageView& picture) {
    const auto backend = cpu::open_backend();
    const auto presenter = make_presenter(*backend);
    Survey survey{presenter->histogram(picture, {})};
    survey.bulk = bulk_of(picture);
    const auto [low, high] = survey.bulk;
    if (picture.info.depth() != Depth::u8 && (low < 0 || high > 1 || high < 0.25F)) {
        survey.span = {low < 0 ? low - (high - low) / 20 : 0, high + (high - low) / 20};
    }
    survey.over_span = presenter->histogram(picture, survey.span);
    return survey;
}

}  // namespace warpshop
