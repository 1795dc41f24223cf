#pragma once

#include <QObject>
#include <QThreadPool>
#include <QTimer>

#include "app/files/picture.h"
#include "gpu/select/finder.h"

namespace warpshop {

class RenderWorker;

/// Runs the model on a thread and a stream of its own, so that the preview goes on meanwhile. Its functions are called,
/// and its answers come, on the UI thread.
class Selector : public QObject {
    Q_OBJECT

public:
    /// Runs on the UI thread.
    using Answer = std::function<void()>;
    using Question = std::function<Answer(sam::Finder&)>;

    Selector(RenderWorker& worker, QObject* parent);
    ~Selector() override;

    /// Has the model look at the picture, unless it has. Other options start it anew.
    void prepare(const std::shared_ptr<const Picture>& picture, const EngineOptions& options);
    /// About the prepared picture. It replaces a question that has not been answered.
    void ask(Question question);
    void withdraw() { asked_.request_stop(); }
    void drop_picture();
    bool is_busy() const { return tasks_ > 0; }

signals:
    void busy_changed();
    /// The model has run on the CPU although there is a GPU.
    void fell_back(const QString& reason);
    void failed(const QString& cause);

private:
    void free_model();
    /// The task and its answer are skipped once `stop` is requested.
    void run(const std::stop_token& stop, std::function<Answer()> task);

    RenderWorker& worker_;
    std::weak_ptr<const Picture> picture_;
    EngineOptions options_;
    std::stop_source prepared_;
    std::stop_source asked_;
    int tasks_ = 0;
    QTimer idle_;
    /// The thread's.
    std::unique_ptr<sam::Finder> finder_;
    QThreadPool thread_;
};

}  // namespace warpshop
