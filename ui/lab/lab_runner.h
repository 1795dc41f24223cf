#pragma once

#include <QTimer>

#include "app/render/render_worker.h"
#include "gpu/bench/race.h"
#include "gpu/engine/engine.h"

namespace warpshop {

class Document;

/// Runs one measurement at a time on the render worker, which pauses the preview meanwhile.
class LabRunner : public QObject {
    Q_OBJECT

public:
    /// Called on the worker's thread with what the selected step is given. It returns what is then to be called on
    /// the UI thread.
    using Task = std::function<std::function<void()>(const Engine&, const ImageView& input, const RaceControl&)>;

    LabRunner(const Document& document, RenderWorker& worker, QObject* parent);
    ~LabRunner() override;

    /// Needs a picture and a selected step, and that nothing is running. `owner` only tells runs apart.
    void start(const QObject* owner, Task task);
    void cancel();
    /// Null while nothing runs.
    const QObject* owner() const { return owner_; }

signals:
    void running_changed();
    void progressed(double done, const QString& activity);
    /// These two come while the run still has its owner.
    void failed(const QString& message);
    void cancelled();

private:
    struct Run;

    void poll();

    const Document* document_;
    RenderWorker* worker_;
    const QObject* owner_ = nullptr;
    std::shared_ptr<Run> run_;
    std::future<void> done_;
    QTimer poller_;
};

}  // namespace warpshop
