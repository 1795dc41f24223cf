#pragma once

#include "app/render/frame.h"
#include "gpu/present/presenter.h"

namespace warpshop {

/// The pipeline's shelf for what must not displace the preview: the original, and a result to be saved.
inline constexpr size_t spare_shelf = 2;

/// Left and right.
template <class T>
using Sides = std::array<T, 2>;

/// What a frame is composed of.
struct ScenePictures {
    Sides<Rendered> sides;
    /// Where each lies in its whole picture, from fractions of the one to fractions of the other.
    Sides<Affine> to_whole = {};
    /// Of the tinted step, if it has a mask.
    std::optional<ImageView> mask = {};
    Affine mask_to_whole = {};
};

/// Renders each side of the scene in a shelf of its own, or once if they are the same. `source` may be a shrunken copy
/// of the scene's, and `plan` makes the passes for it. With `only_visible`, what the view leaves out is not made; its
/// `fit` must have been worked out.
ScenePictures render_scene(Pipeline& pipeline, const std::shared_ptr<const Image>& source, const Scene& scene,
                           const std::function<Plan(Stack)>& plan, const std::stop_token& stop,
                           bool only_visible = false);

/// The pixels of a side that the view shows, in a copy of that side of any size.
Rect visible_part(const Scene& scene, int side, const ImageInfo& copy);

/// Lays the pictures out by the frame's view and the sizes that it reports, which a draft's pictures are smaller than.
Composition compose(const Frame& frame, const ScenePictures& pictures);

/// The stored pixel under the frame's pointer, if there is one.
std::optional<PixelReadout> read_under_pointer(const Frame& frame, const Composition& composition, Backend& backend);

}  // namespace warpshop
