#include "app/render/drafter.h"

#include "gpu/core/error.h"
#include "gpu/cpu/backend.h"
#include "gpu/engine/region.h"

namespace warpshop {
namespace {

/// Of a copy for steps that cannot make a part of their picture.
constexpr double coarse_pixels = 1'000'000;
constexpr size_t draft_cache_bytes = size_t{256} << 20U;

/// Powers of √2, so that one copy serves a range of zooms.
double factor_for(const Scene& scene) {
    const ImageInfo& source = scene.source->info();
    const double zoom = scene.view.zoom;
    const double sharp = zoom >= 1 ? 1 : std::exp2(std::ceil(2 * std::log2(zoom * 2 / 3)) / 2);
    const double coarse = std::min(0.5, std::sqrt(coarse_pixels / static_cast<double>(source.pixels())));
    const Plan plan = plan_at_scale(side_stack(scene, 1), scaled(source, sharp), sharp);
    if (plan.empty()) return sharp;
    const size_t screen = size_t{1} * scene.view.width * scene.view.height;
    // A turn by 45 degrees reads twice what it shows. A draft must also be well ahead of the exact frame.
    const size_t most = std::min(std::max<size_t>(3 * screen, coarse_pixels), source.pixels() / 2);
    const auto is_too_large = [most](const Pass& pass) { return !pass.steps.empty() && pass.place().pixels() > most; };
    return std::ranges::any_of(plan_region(plan, visible_part(scene, 1, plan.back().output)), is_too_large)
               ? std::min(sharp, coarse)
               : sharp;
}

}  // namespace

Drafter::Drafter()
    : cpu_(cpu::open_backend()), presenter_(make_presenter(*cpu_)), pipeline_(*cpu_, draft_cache_bytes) {}

bool Drafter::is_cheap_for(const ImageInfo& source) {
    return static_cast<double>(source.pixels()) >= 3.6 * coarse_pixels;
}

std::optional<Drafter::Draft> Drafter::run(const Scene& scene, const std::stop_token& stop) {
    try {
        const double factor = factor_for(scene);
        if (source_.lock() != scene.source || factor != factor_) {
            clear();
            copy_ =
                factor == 1
                    ? scene.source
                    : std::make_shared<const Image>(shrunken(*scene.source, factor, SmallCopy::Pixels::averaged, stop));
            source_ = scene.source;
            factor_ = factor;
        }
        const auto plan = [this](Stack stack) { return plan_at_scale(std::move(stack), copy_->info(), factor_); };
        Draft draft{render_scene(pipeline_, copy_, scene, plan, stop, true)};
        const auto& [left, right] = draft.pictures.sides;
        const Affine& shown = draft.pictures.to_whole[1];
        for (const PassTiming& pass : (right.passes.empty() ? left : right).passes) {
            if (!pass.cached && !pass.steps.empty())
                draft.predicted_ms += pass.timing.milliseconds / (factor * factor * shown.xx * shown.yy);
        }
        draft.is_whole = shown.xx * shown.yy > 0.999;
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

}  // namespace warpshop
