#pragma once

#include "gpu/core/backend.h"
#include "gpu/core/compare.h"
#include "gpu/core/error.h"
#include "gpu/cuda/interop_error.h"
#include "gpu/present/color_table.h"
#include "gpu/present/view.h"

namespace warpshop {

/// A picture in a backend's memory, stretched over its place on the screen.
struct Layer {
    ImageView picture;
    Placement placement;
};

/// A step's mask, shown as a red tint on the right layer.
struct MaskLayer {
    /// In gray8.
    ImageView weights;
    /// From fractions of the layer's width and height to fractions of the weights'.
    Warp from_layer;
};

/// What one frame shows. Without a comparison that is the right layer alone.
struct Composition {
    View view;
    Layer left;
    Layer right;
    /// Null shows the stored values.
    std::shared_ptr<const ColorTable> colors = {};
    std::optional<MaskLayer> mask = {};
};

/// An OpenGL pixel buffer that a device draws into. Its OpenGL context must be current whenever it is used or freed.
class SharedBuffer {
public:
    virtual ~SharedBuffer() = default;
    /// Writes the view's pixels as `rgba8`, top row first and with no gaps. Throws InteropError or DeviceError.
    virtual void draw(const Composition& composition) = 0;
};

/// Turns pictures into screen pixels and statistics, where the pictures live. Every call waits for its result.
class Presenter {
public:
    virtual ~Presenter() = default;

    /// Into a host `rgba8` picture of the view's size.
    virtual void draw(const Composition& composition, const Image& screen) = 0;
    /// The result must not outlive the presenter. Throws InteropError.
    virtual std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) = 0;
    virtual Histogram histogram(const ImageView& picture, ValueRange range) = 0;
    virtual Extent extent(const ImageView& picture) = 0;
    /// Of pictures of one size.
    virtual Difference difference(const ImageView& first, const ImageView& second) = 0;
};

/// For the pictures of `backend`, which must outlive it.
std::unique_ptr<Presenter> make_presenter(Backend& backend);

/// What `extent` would give for an 8-bit picture, whose histogram over the whole range holds every level.
Extent extent_of_bytes(const Histogram& histogram);

}  // namespace warpshop
