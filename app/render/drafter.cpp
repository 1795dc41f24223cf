#include "app/render/drafter.h"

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
        const auto plan = [this](Stack stack) { return copy_->plan(std::move(stack)); };
        Draft draft{render_scene(pipeline_, {copy_, &copy_->image()}, scene, plan, stop)};
        const auto& [left, right] = draft.pictures.sides;
        for (const PassTiming& pass : (right.passes.empty() ? left : right).passes) {
            if (!pass.cached) draft.predicted_ms += pass.timing.milliseconds / (copy_->factor() * copy_->factor());
        }
        return draft;
    } catch (const UsageError&) {
        return std::nullopt;
    }
}

void Drafter::clear() {
    pipeline_.clear();
    source_.reset();
    copy_.reset();
}

void Drafter::shrink(const std::shared_ptr<const Image>& source, const std::stop_token& stop) {
    clear();
    const double pixels = std::min(draft_pixels, static_cast<double>(source->info().pixels()) / 4);
    copy_ = std::make_shared<const SmallCopy>(*source, pixels, SmallCopy::Pixels::averaged, stop);
    source_ = source;
}

}  // namespace warpshop
