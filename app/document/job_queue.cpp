#include "app/document/job_queue.h"

#include "gpu/core/error.h"

namespace warpshop {

JobQueue::JobQueue(QObject* parent) : QObject(parent) { thread_.setMaxThreadCount(1); }

JobQueue::~JobQueue() {
    cancel();
    thread_.waitForDone();
}

void JobQueue::run(Task task) {
    waiting_.push_back({std::move(task), {}});
    if (waiting_.size() == 1) start_first();
}

bool JobQueue::is_writing() const {
    return std::any_of(waiting_.begin(), waiting_.end(), [](const Entry& entry) { return entry.task.writes; });
}

void JobQueue::cancel() {
    for (Entry& entry : waiting_) entry.stop.request_stop();
}

void JobQueue::start_first() {
    emit activity_changed(waiting_.front().task.activity);
    thread_.start([this, work = waiting_.front().task.work, stop = waiting_.front().stop.get_token()] {
        Finish finish;
        std::exception_ptr error;
        try {
            if (!stop.stop_requested()) finish = work(stop);
        } catch (...) {
            error = std::current_exception();
        }
        QMetaObject::invokeMethod(
            this, [this, finish, error] { end_first(finish, error); }, Qt::QueuedConnection);
    });
}

void JobQueue::end_first(const Finish& finish, const std::exception_ptr& error) {
    const Entry& entry = waiting_.front();
    try {
        if (error) std::rethrow_exception(error);
        // A file that was written in spite of a cancel must still be accounted for.
        if (finish && (entry.task.writes || !entry.stop.stop_requested())) finish();
    } catch (const Cancelled&) {
        // The user asked for it, and needs no message.
    } catch (const std::bad_alloc&) {
        emit failed(entry.task.failure, tr("There is not enough memory."));
    } catch (const std::exception& cause) {
        emit failed(entry.task.failure, cause.what());
    }
    waiting_.pop_front();
    if (waiting_.empty()) {
        emit activity_changed({});
    } else {
        start_first();
    }
}

}  // namespace warpshop
