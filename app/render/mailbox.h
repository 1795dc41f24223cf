#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

namespace warpshop {

/// Hands work to one thread: every task, in order, and of the requests only the newest. Tasks go first.
template <class Request>
class Mailbox {
public:
    using Clock = std::chrono::steady_clock;
    using Task = std::function<void()>;

    /// A task or a request.
    struct Letter {
        Task task = {};
        std::optional<Request> request = {};
        /// Stopped when the request is cancelled.
        std::stop_token stop = {};
    };

    /// With `outdates`, the request that is being served becomes stale.
    void post(Request request, bool outdates) {
        const std::scoped_lock lock(mutex_);
        waiting_ = std::move(request);
        stale_ = stale_ || outdates;
        if (stale_ && has_stand_in_) serving_.request_stop();
        arrival_.notify_one();
    }

    void enqueue(Task task) {
        const std::scoped_lock lock(mutex_);
        tasks_.push_back(std::move(task));
        arrival_.notify_one();
    }

    /// Waits for work. After `close` it hands out the remaining tasks, and then nothing.
    std::optional<Letter> take() {
        std::unique_lock lock(mutex_);
        arrival_.wait(lock, [&] { return !tasks_.empty() || waiting_ || closing_.stop_requested(); });
        stale_ = false;
        has_stand_in_ = false;
        if (!tasks_.empty()) {
            Letter letter{.task = std::move(tasks_.front())};
            tasks_.pop_front();
            return letter;
        }
        if (closing_.stop_requested()) return std::nullopt;
        serving_ = {};
        started_ = Clock::now();
        return Letter{.request = std::exchange(waiting_, std::nullopt), .stop = serving_.get_token()};
    }

    /// Something has been shown for the request being served, so it is cancelled as soon as it is stale.
    void note_stand_in() {
        const std::scoped_lock lock(mutex_);
        has_stand_in_ = true;
        if (stale_) serving_.request_stop();
    }

    /// Waits for at most `time`: until the request being served is cancelled, or a task arrives.
    void pause(Clock::duration time) {
        std::unique_lock lock(mutex_);
        arrival_.wait_for(lock, time, [&] { return serving_.stop_requested() || !tasks_.empty(); });
    }

    /// Cancels a stale request that has had its `grace` to finish. Returns whether a newer one still waits.
    bool cancel_overdue(Clock::duration grace) {
        const std::scoped_lock lock(mutex_);
        if (stale_ && Clock::now() - started_ >= grace) serving_.request_stop();
        return waiting_.has_value();
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        closing_.request_stop();
        serving_.request_stop();
        arrival_.notify_one();
    }

    std::stop_token closing() const { return closing_.get_token(); }

private:
    std::mutex mutex_;
    std::condition_variable arrival_;
    std::deque<Task> tasks_;
    std::optional<Request> waiting_;
    std::stop_source closing_;
    std::stop_source serving_;
    Clock::time_point started_;
    bool stale_ = false;
    bool has_stand_in_ = false;
};

}  // namespace warpshop
