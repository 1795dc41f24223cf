#pragma once

#include "app/render/frame.h"
#include "gpu/present/presenter.h"

namespace warpshop {

/// The pipeline's lane for what must not displace the preview: the original, and a result to be saved.
inline constexpr size_t spare_lane = 2;

/// Left and right.
template <class T>
using Sides = std::array<T, 2>;

/// Renders each side in a lane of its own, or once if they are the same.
Sides<Rendered> render_sides(Pipeline& pipeline, const std::shared_ptr<const Image>& source,
                             const Sides<std::vector<Step>>& steps, const std::stop_token& stop);

/// Lays the pictures out by the frame's view and the sizes that it reports, which a draft's pictures are smaller than.
Composition compose(const Frame& frame, const Sides<Rendered>& pictures);

/// The stored pixel under the frame's pointer, if there is one.
std::optional<PixelReadout> read_under_pointer(const Frame& frame, const Composition& composition, Backend& backend);

}  // namespace warpshop
