#pragma once

#include "app/render/frame.h"
#include "gpu/engine/level.h"
#include "gpu/present/presenter.h"

namespace warpshop {

/// Left and right.
template <class T>
using Sides = std::array<T, 2>;

/// What a frame is composed of.
struct ScenePictures {
    Sides<Rendered> sides;
    /// Where each lies in its whole picture, from fractions of the one to fractions of the other.
    Sides<Affine> to_whole = {};
    /// Of the tinted step, if it has a mask.
    std::optional<Rendered> mask = {};
    Affine mask_to_whole = {};
};

/// Keeps a scene's pictures in the pipeline for the next frame.
struct SceneGraphs {
    Sides<Graph> sides;
    Graph mask;
    /// Apart, so that a look at the original displaces nothing.
    Graph original;
};

/// `plan` makes the passes, at any level. With `only_visible`, what the view leaves out is not made; its `fit` must
/// have been worked out.
ScenePictures render_scene(Pipeline& pipeline, SceneGraphs& kept, const Scene& scene,
                           const std::function<Plan(Stack)>& plan, const std::stop_token& stop,
                           bool only_visible = false);

/// The level of a draft: exact from 100% on, and below that at least two thirds of the screen's resolution. It is
/// coarser where a step would have to make far more than the view shows. Throws UsageError.
Level draft_level(Pipeline& pipeline, const Scene& scene, Processor processor);

/// Works out the view's automatic display range. The original gets its own wherever a range is in use.
void fit_ranges(Scene& scene, const ScenePictures& pictures, Backend& backend);

/// Lays the pictures out by the frame's view and the sizes that it reports, which a draft's pictures are smaller than.
Composition compose(const Frame& frame, const ScenePictures& pictures);

/// The stored pixel under the frame's pointer, if there is one.
std::optional<PixelReadout> read_under_pointer(const Frame& frame, const Composition& composition, Backend& backend);

}  // namespace warpshop
