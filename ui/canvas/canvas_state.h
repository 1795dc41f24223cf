#pragma once

#include <QPointer>
#include <QTimer>

#include "ui/canvas/canvas.h"
#include "ui/canvas/frame_rate.h"
#include "ui/canvas/held_key.h"
#include "ui/canvas/inlay.h"
#include "ui/canvas/navigation.h"
#include "ui/canvas/overlay.h"
#include "ui/canvas/picture_window.h"

namespace warpshop {

struct Canvas::State {
    enum class Drag { none, pan, wipe, tool };

    Navigation navigation() const { return {request.scene.view, sides}; }
    QSize picture_size() const { return {sides[1].width, sides[1].height}; }

    QPointer<RenderWorker> worker;
    /// The next one to post.
    RenderRequest request;
    bool post_queued = false;
    /// The first generation that has the present scene.
    uint64_t scene_generation = 0;
    /// Of the last scene whose steps fitted together.
    std::array<ImageInfo, 2> sides{ImageInfo{1, 1}, ImageInfo{1, 1}};
    double reported_zoom = 0;

    FramePointer frame;
    /// The last frame with pixels; it stays through frames that fail.
    FramePointer shown;
    /// Not `frame`, which a readout or the next picture may have replaced by then.
    FramePointer to_paint;
    FramePointer to_announce;
    FrameRate rate;
    /// Sends frame_shown once the event loop turns, along with other timers that are due.
    QTimer announcer;
    PictureWindow picture;
    std::optional<Inlay> inlay;
    CanvasOverlay* overlay = nullptr;

    /// Before the tool has had its say.
    Stack stack;
    QPointer<Tool> tool;
    Drag drag = Drag::none;
    QPointF drag_position;
    std::optional<HeldKey> original_key;
};

}  // namespace warpshop
