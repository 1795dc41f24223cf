#include "app/render/drafter.h"

#include <cmath>

#include "gpu/core/miniature.h"
#include "gpu/core/registry.h"
#include "gpu/cpu/backend.h"

namespace warpshop {
namespace {

constexpr double draft_pixels = 600'000;
constexpr size_t draft_cache_bytes = size_t{128} << 20U;

}  // namespace

Drafter::Drafter()
    : cpu_(cpu::open_backend()), presenter_(make_presenter(*cpu_)), pipeline_(*cpu_, draft_cache_bytes) {}

bool Drafter::is_cheap_for(const ImageInfo& source) { return static_cast<double>(source.pixels()) >= 6 * draft_pixels; }

std::optional<Drafter::Draft> Drafter::run(const Scene& scene, const std::stop_token& stop) {
    try {
        if (source_.lock() != scene.source) shrink(scene.source, stop);
        Sides<std::vector<Step>> steps{side_steps(scene, 0), side_steps(scene, 1)};
        for (std::vector<Step>& side : steps) {
            for (Step& step : side) step = miniature(step, factor_);
        }
        Draft draft{render_sides(pipeline_, shrunken_, steps, stop)};
        for (const StepTiming& step : draft.pictures[steps[1].empty() ? 0 : 1].steps) {
            if (!step.cached) draft.predicted_ms += step.timing.milliseconds / (factor_ * factor_);
        }
        return draft;
    } catch (const UsageError&) {
        return std::nullopt;
    }
}

void Drafter::clear() {
    pipeline_.clear();
    source_.reset();
    shrunken_.reset();
}

void Drafter::shrink(const std::shared_ptr<const Image>& source, const std::stop_token& stop) {
    clear();
    const ImageInfo& info = source->info();
    factor_ = std::min(0.5, std::sqrt(draft_pixels / static_cast<double>(info.pixels())));
    Step resize(find_filter("resize"));
    resize.set("width", std::ceil(info.width * factor_));
    resize.set("height", std::ceil(info.height * factor_));
    resize.set("filter", "bilinear");
    auto shrunken = std::make_shared<const Image>(output_info(resize, info));
    cpu_->run(resize, choose_variant(resize, info, *cpu_), source->view(), shrunken->view(), stop);
    cpu_->finish();
    shrunken_ = std::move(shrunken);
    source_ = source;
}

}  // namespace warpshop
