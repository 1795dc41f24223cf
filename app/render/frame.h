#pragma once

#include <QString>

#include "app/render/request.h"
#include "gpu/core/compare.h"
#include "gpu/engine/pipeline.h"

namespace warpshop {

struct Surface;

enum class DisplayPath { interop, host_copy, cpu };

/// Who does the work, and how its pixels reach the screen.
struct RenderStatus {
    /// The card's name, or `CPU`; empty until the worker has started.
    QString device;
    Processor processor = Processor::cpu;
    DisplayPath path = DisplayPath::cpu;
    /// Why the path is not `interop`, or the work is slower than the card could be.
    QString reason;
    /// The GL renderer of the worker's context, if it has one.
    QString gl_renderer;
    /// 90 for sm_90; 0 for the CPU.
    int architecture = 0;

    /// A few translated words for a status bar.
    QString path_name() const;
    /// Why the variant cannot run on this device, or nothing.
    QString unavailable_reason(const Variant& variant) const;

    friend bool operator==(const RenderStatus&, const RenderStatus&) = default;
};

struct PixelReadout {
    int x = 0;
    int y = 0;
    /// Of the picture under the pointer.
    ImageInfo info;
    /// The stored values; gray fills the first three alike.
    std::array<float, 4> values = {};
    /// The same of the source's pixel that lies there, if steps have been at work and one does.
    std::optional<std::array<float, 4>> source_values = {};
    ImageInfo source_info = {};
    /// Where the middle of the pixel lies in the source.
    Point source_place = {};
};

struct SideReport {
    ImageInfo info;
    /// The compared step as it ran; nothing for the original, or if the step is off.
    std::optional<PassTiming> step = {};
};

struct Frame {
    /// What was asked for, with the view's `fit`, ranges and gain worked out.
    RenderRequest request;
    RenderStatus status = {};
    /// Why there is no picture, if a step or the device refused.
    QString error = {};
    /// How a user's variant failed, so that `auto` made the picture in its place.
    QString fault = {};
    /// Made of only what shows, perhaps from a shrunken source; the exact frame follows. A draft has no timings,
    /// readout or difference.
    bool draft = false;
    /// Only the readout differs from the frame before.
    bool readout_only = false;

    /// The size and format of the result; when comparing, of the right side. The passes and histogram are its too.
    ImageInfo result = {};
    std::vector<PassTiming> passes = {};
    /// Over the view's range.
    Histogram histogram = {};
    /// A draft has none.
    Extent extent = {};
    /// Left and right. Without a comparison both describe the picture shown.
    std::array<SideReport, 2> sides = {};
    /// At full resolution, when comparing sides of one size.
    std::optional<Difference> difference = {};
    std::optional<PixelReadout> readout = {};

    /// The pixels, for the canvas. Holding a frame keeps its surface from being reused.
    std::shared_ptr<Surface> surface = {};

    /// Whether any step ran for this frame, so that its timings are news.
    bool ran_steps() const;
};

using FramePointer = std::shared_ptr<const Frame>;

}  // namespace warpshop
