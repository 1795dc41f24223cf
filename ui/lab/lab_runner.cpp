#include "ui/lab/lab_runner.h"

#include <mutex>

#include "app/document/document.h"
#include "gpu/core/error.h"
#include "ui/lab/step_input.h"

namespace warpshop {

/// Shared with the worker's thread, which may outlive the runner.
struct LabRunner::Run {
    std::stop_source stop;
    std::mutex mutex;
    double done = 0;
    std::string activity;
    /// Read only once the future is ready.
    std::function<void()> deliver;
};

LabRunner::LabRunner(const Document& document, RenderWorker& worker, QObject* parent)
    : QObject(parent), document_(&document), worker_(&worker) {
    poller_.setInterval(100);
    connect(&poller_, &QTimer::timeout, this, &LabRunner::poll);
    connect(&document, &Document::source_changed, this, &LabRunner::cancel);
}

LabRunner::~LabRunner() { cancel(); }

void LabRunner::start(const QObject* owner, Task task) {
    owner_ = owner;
    run_ = std::make_shared<Run>();
    done_ = worker_->run_exclusive([run = run_, input = StepInput(*document_, worker_->status().processor),
                                    task = std::move(task)](Engine& engine, const std::stop_token& closing) {
        const std::stop_callback on_closing(closing, [&] { run->stop.request_stop(); });
        const RaceControl control{run->stop.get_token(), [&](double done, const std::string& activity) {
                                      const std::scoped_lock lock(run->mutex);
                                      run->done = done;
                                      run->activity = activity;
                                  }};
        run->deliver = task(engine, input.make(engine, control.stop)->view(), control);
    });
    poller_.start();
    emit running_changed();
    emit progressed(0, {});
}

void LabRunner::cancel() {
    if (run_) run_->stop.request_stop();
}

void LabRunner::poll() {
    if (done_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        std::unique_lock lock(run_->mutex);
        const double done = run_->done;
        const QString activity = QString::fromStdString(run_->activity);
        lock.unlock();
        emit progressed(done, activity);
        return;
    }
    poller_.stop();
    try {
        done_.get();
        // The picture may have been replaced just as the run ended.
        if (run_->stop.stop_requested()) throw Cancelled();
        run_->deliver();
    } catch (const Cancelled&) {
        emit cancelled();
    } catch (const std::exception& error) {
        emit failed(QString::fromUtf8(error.what()));
    }
    run_.reset();
    owner_ = nullptr;
    emit running_changed();
}

}  // namespace warpshop
