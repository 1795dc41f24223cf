#include "app/render/drafter.h"

#include <cmath>

#include "gpu/cpu/backend.h"
#include "gpu/engine/miniature.h"
#include "gpu/filters/registry.h"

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
        const auto plan = [this](Stack stack) {
            for (Step& step : stack.steps) step = miniature(step, factor_);
            return make_plan(stack, shrunken_->info(), Processor::cpu);
        };
        Draft draft{render_scene(pipeline_, shrunken_, scene, plan, stop)};
        const auto& [left, right] = draft.pictures.sides;
        for (const PassTiming& pass : (right.passes.empty() ? left : right).passes) {
            if (!pass.cached) draft.predicted_ms += pass.timing.milliseconds / (factor_ * factor_);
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
    const Plan plan = make_plan({{resize}}, info, Processor::cpu);
    shrunken_ = std::make_shared<const Image>(Pipeline::run_once(*cpu_, *source, plan, stop));
    source_ = source;
}

}  // namespace warpshop
