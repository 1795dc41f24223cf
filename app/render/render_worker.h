#pragma once

#include <QObject>
#include <future>

#include "app/render/frame.h"
#include "gpu/engine/engine.h"

namespace warpshop {

struct RenderOptions {
    EngineOptions engine = {};
    /// False sends a GPU's pixels through a host copy.
    bool allow_interop = true;
};

/// Call before the application object is made: the worker and the canvas need OpenGL contexts that share.
void prepare_opengl();

/// Owns the engine, on a thread of its own. Its functions are called, and its signals come, on the UI thread.
class RenderWorker : public QObject {
    Q_OBJECT

public:
    /// Returns at once; CUDA starts in the background.
    explicit RenderWorker(const RenderOptions& options = {}, QObject* parent = nullptr);
    ~RenderWorker() override;

    /// Replaces any request that has not started.
    void post(RenderRequest request);

    /// The full result of exactly this stack, whatever the preview has reached. Wait for it off the UI thread.
    /// `get` throws Error, or Cancelled soon after `stop` is requested.
    std::future<Image> fetch_result(std::shared_ptr<const Image> source, Stack stack, std::stop_source stop = {});

    /// Runs `task` on the worker's thread with the preview paused and its memory freed; `engine.backend()` is the
    /// task's alone, and `engine.apply` gives a step's input. The token is stopped when the worker closes.
    /// What the task throws goes to the future.
    std::future<void> run_exclusive(std::function<void(Engine& engine, const std::stop_token& closing)> task);

    /// Starts over with another device or memory cap.
    void reconfigure(const RenderOptions& options);
    /// For a window whose OpenGL has failed: the last frame comes again, and all from now on, in host memory.
    void abandon_opengl();

    const RenderStatus& status() const;
    /// Plain text: devices, driver, GL renderer, the display path and why.
    QString system_information() const;

signals:
    void frame_ready(const warpshop::FramePointer& frame);
    /// Once the device has started, and whenever device or path changes.
    void status_changed(const warpshop::RenderStatus& status);

private:
    struct State;

    void run_thread(const RenderOptions& options);
    void deliver(const FramePointer& frame);
    void report_status();
    void post_again();

    std::unique_ptr<State> state_;
};

}  // namespace warpshop
