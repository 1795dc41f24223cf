#pragma once

#include "app/render/render_worker.h"
#include "app/render/screen_feed.h"
#include "app/render/sides.h"

namespace warpshop {

/// Turns requests into frames, on the worker's thread.
class Renderer {
public:
    /// Starts the device, or the CPU in its place. The feed must outlive the renderer.
    Renderer(const RenderOptions& options, ScreenFeed& feed);
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    Engine& engine() { return engine_; }
    RenderStatus status() const;

    /// A quick stand-in if the exact frame will be slow, or null.
    FramePointer draft(const RenderRequest& request, const std::stop_token& stop);
    /// A failure becomes the frame's error. Null if it is stopped.
    FramePointer exact(const RenderRequest& request, const std::stop_token& stop);
    /// Throws Error.
    Image result(const std::shared_ptr<const Image>& source, const Stack& stack, const std::stop_token& stop);
    void release_memory();
    void abandon_opengl();

private:
    bool runs_on_cpu(const Scene& scene) const;
    bool render_draft(Frame& frame, bool was_slow, const std::stop_token& stop);
    void render(Frame& frame, const Scene& scene, const std::stop_token& stop);
    void present(Frame& frame, const Scene& scene, const ScenePictures& pictures, Backend& backend);

    ScreenFeed& feed_;
    bool allow_interop_;
    bool cpu_chosen_;
    Engine engine_;
    SceneGraphs exact_graphs_;
    SceneGraphs draft_graphs_;
    /// The scene last begun, and its exact frame if that was finished.
    Scene last_scene_;
    FramePointer last_frame_;
    /// The newest of a whole picture, for drafts that show only a part.
    Histogram last_histogram_;
    /// Of the last exact frame, worked out.
    View last_view_;
    /// How long the last new pictures took, or had taken when they were cancelled.
    double last_milliseconds_ = 0;
};

}  // namespace warpshop
