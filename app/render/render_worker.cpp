#include "app/render/render_worker.h"

#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QSurfaceFormat>
#include <QThread>
#include <QTimer>

#include "app/render/mailbox.h"
#include "app/render/renderer.h"
#include "gpu/cuda/device.h"

namespace warpshop {
namespace {

/// A stale frame with no draft on the screen may take this long, so that a drag goes on showing frames.
constexpr std::chrono::milliseconds stale_frame_grace(100);
/// After a draft. An exact frame begun in mid-drag is only cancelled, and takes the cores from the drafts meanwhile.
constexpr std::chrono::milliseconds wait_for_next_move(150);

template <class Result, class Work>
std::future<Result> enqueue_for_future(Mailbox<RenderRequest>& mailbox, Work work) {
    auto task = std::make_shared<std::packaged_task<Result()>>(std::move(work));
    std::future<Result> future = task->get_future();
    mailbox.enqueue([task] { (*task)(); });
    return future;
}

}  // namespace

void prepare_opengl() {
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
    QSurfaceFormat format;
    // Left to choose, Qt takes OpenGL ES from NVIDIA's EGL, as under Wayland.
    format.setRenderableType(QSurfaceFormat::OpenGL);
    // Waiting for the monitor would hold up the thread that takes the next input.
    format.setSwapInterval(0);
    // So that a context which the driver has reset says so, and does not hang.
    format.setOption(QSurfaceFormat::ResetNotification);
    QSurfaceFormat::setDefaultFormat(format);
}

struct RenderWorker::State {
    Mailbox<RenderRequest> mailbox;

    // The UI thread's.
    std::unique_ptr<QOffscreenSurface> offscreen;
    std::unique_ptr<QThread> thread;
    QTimer overdue_check;
    RenderStatus status;
    std::optional<RenderRequest> last_posted;

    // The worker thread's.
    std::optional<ScreenFeed> feed;
    std::optional<Renderer> renderer;
    RenderStatus reported;
};

RenderWorker::RenderWorker(const RenderOptions& options, QObject* parent)
    : QObject(parent), state_(std::make_unique<State>()) {
    const QOpenGLContext* shared = QOpenGLContext::globalShareContext();
    if (shared != nullptr && shared->isValid() && QOpenGLContext::supportsThreadedOpenGL()) {
        state_->offscreen = std::make_unique<QOffscreenSurface>();
        state_->offscreen->setFormat(shared->format());
        state_->offscreen->create();
    }
    state_->overdue_check.setInterval(stale_frame_grace / 4);
    connect(&state_->overdue_check, &QTimer::timeout, this, [this] {
        if (!state_->mailbox.cancel_overdue(stale_frame_grace)) state_->overdue_check.stop();
    });
    state_->thread.reset(QThread::create([this, options] { run_thread(options); }));
    state_->thread->setObjectName("render");
    state_->thread->start();
}

RenderWorker::~RenderWorker() {
    state_->mailbox.close();
    state_->thread->wait();
}

void RenderWorker::post(RenderRequest request) {
    const bool outdates = !state_->last_posted || state_->last_posted->scene != request.scene;
    state_->last_posted = request;
    state_->mailbox.post(std::move(request), outdates);
    if (outdates && !state_->overdue_check.isActive()) state_->overdue_check.start();
}

std::future<Image> RenderWorker::fetch_result(std::shared_ptr<const Image> source, Stack stack, std::stop_source stop) {
    // The future keeps its task, which must not keep the picture.
    return enqueue_for_future<Image>(state_->mailbox, [this, source = std::move(source), stack = std::move(stack),
                                                       stop = std::move(stop)]() mutable {
        const std::stop_callback on_closing(state_->mailbox.closing(), [&] { stop.request_stop(); });
        return state_->renderer->result(std::exchange(source, nullptr), stack, stop.get_token());
    });
}

std::future<void> RenderWorker::run_exclusive(std::function<void(Engine&, const std::stop_token&)> task) {
    return enqueue_for_future<void>(state_->mailbox, [this, task = std::move(task)]() mutable {
        state_->renderer->release_memory();
        const auto cleanup = qScopeGuard([&] { state_->renderer->release_memory(); });
        std::exchange(task, nullptr)(state_->renderer->engine(), state_->mailbox.closing());
    });
}

void RenderWorker::reconfigure(const RenderOptions& options) {
    state_->mailbox.enqueue([this, options] { state_->renderer.emplace(options, *state_->feed); });
    post_again();
}

void RenderWorker::abandon_opengl() {
    state_->mailbox.enqueue([this] { state_->renderer->abandon_opengl(); });
    post_again();
}

void RenderWorker::post_again() {
    if (state_->last_posted) {
        RenderRequest again = *std::exchange(state_->last_posted, std::nullopt);
        again.input_time = std::chrono::steady_clock::now();
        post(std::move(again));
    }
}

const RenderStatus& RenderWorker::status() const { return state_->status; }

QString RenderWorker::system_information() const {
    const RenderStatus& now = status();
    QStringList lines{tr("Device in use: %1").arg(now.device), tr("Display path: %1").arg(now.path_name())};
    if (!now.reason.isEmpty()) lines << tr("Why: %1").arg(now.reason);
    lines << tr("OpenGL renderer: %1").arg(now.gl_renderer.isEmpty() ? tr("none") : now.gl_renderer)
          << tr("Window system: %1, Qt %2").arg(QGuiApplication::platformName(), qVersion())
          << tr("CPU threads: %1").arg(QThread::idealThreadCount())
          << tr("Kernels: %1").arg(QString::fromStdString(cuda::build_description()));
    try {
        const QString driver = QString::fromStdString(cuda::driver_version());
        lines << (driver.isEmpty() ? tr("NVIDIA driver: none") : tr("NVIDIA driver: for CUDA %1").arg(driver));
        for (const cuda::DeviceInfo& card : cuda::list_devices()) {
            lines << tr("cuda:%1: %2, sm_%3, %4 multiprocessors, %5 MB")
                         .arg(card.index)
                         .arg(QString::fromStdString(card.name))
                         .arg(card.architecture)
                         .arg(card.multiprocessors)
                         .arg(card.memory_bytes >> 20U);
        }
    } catch (const DeviceError& error) {
        lines << tr("CUDA devices: none; %1").arg(QString::fromUtf8(error.what()));
    }
    return lines.join('\n');
}

void RenderWorker::run_thread(const RenderOptions& options) {
    State& state = *state_;
    state.renderer.emplace(options, state.feed.emplace(state.offscreen.get()));
    report_status();
    while (const auto letter = state.mailbox.take()) {
        if (!letter->request) {
            letter->task();
            report_status();
            continue;
        }
        // A draft is always finished: it is what a drag shows.
        if (const FramePointer draft = state.renderer->draft(*letter->request, state.mailbox.closing())) {
            deliver(draft);
            state.mailbox.note_stand_in();
            state.mailbox.pause(wait_for_next_move);
        }
        const FramePointer frame = state.renderer->exact(*letter->request, letter->stop);
        report_status();
        if (frame) deliver(frame);
    }
    state.renderer.reset();
    state.feed.reset();
}

void RenderWorker::deliver(const FramePointer& frame) {
    QMetaObject::invokeMethod(
        this, [this, frame] { emit frame_ready(frame); }, Qt::QueuedConnection);
}

void RenderWorker::report_status() {
    const RenderStatus now = state_->renderer->status();
    if (now == std::exchange(state_->reported, now)) return;
    const auto publish = [this, now] {
        state_->status = now;
        emit status_changed(now);
    };
    QMetaObject::invokeMethod(this, publish, Qt::QueuedConnection);
}

}  // namespace warpshop
