#pragma once

#include <QObject>
#include <QThreadPool>
#include <deque>
#include <functional>
#include <stop_token>

namespace warpshop {

/// Slow work, one job after another, off the UI thread.
class JobQueue : public QObject {
    Q_OBJECT

public:
    /// Runs on the UI thread.
    using Finish = std::function<void()>;

    struct Task {
        /// Such as `Opening a.png…`.
        QString activity;
        /// Heads the message if either half throws.
        QString failure;
        /// Quitting waits for such a job, and cancels the others.
        bool writes = false;
        /// Runs on the queue's thread, and returns what is left to do with its result.
        std::function<Finish(const std::stop_token& stop)> work;
    };

    explicit JobQueue(QObject* parent = nullptr);
    ~JobQueue() override;

    void run(Task task);
    bool is_busy() const { return !waiting_.empty(); }
    bool is_writing() const;
    void cancel();

signals:
    /// What is being done, or nothing once all is done.
    void activity_changed(const QString& activity);
    void failed(const QString& headline, const QString& cause);

private:
    struct Entry {
        Task task;
        std::stop_source stop;
    };

    void start_first();
    void end_first(const Finish& finish, const std::exception_ptr& error);

    /// The first is running.
    std::deque<Entry> waiting_;
    QThreadPool thread_;
};

}  // namespace warpshop
