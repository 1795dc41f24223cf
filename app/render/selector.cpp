#include "app/render/selector.h"

#include "app/render/render_worker.h"
#include "app/select/outlines.h"
#include "gpu/core/error.h"

namespace warpshop {

Selector::Selector(RenderWorker& worker, QObject* parent) : QObject(parent), worker_(worker) {
    thread_.setMaxThreadCount(1);
    thread_.setExpiryTimeout(-1);
    idle_.setSingleShot(true);
    idle_.setInterval(std::chrono::minutes(5));
    connect(&idle_, &QTimer::timeout, this, &Selector::free_model);
}

Selector::~Selector() {
    free_model();
    thread_.waitForDone();
}

void Selector::prepare(const std::shared_ptr<const Picture>& picture, const EngineOptions& options) {
    if (options.device.kind != options_.device.kind || options.memory_cap != options_.memory_cap) free_model();
    if (picture_.lock() == picture) return;
    drop_picture();
    picture_ = picture;
    options_ = options;

    const sam::Sight sight(picture->image.info(), picture->metadata.origin.capture);
    const std::shared_future<Image> view = worker_.fetch_result({picture, &picture->image}, sight.stack, prepared_);
    const bool has_gpu = worker_.status().processor == Processor::cuda;
    run(prepared_.get_token(), [this, view, frame = sight.frame, options, has_gpu, stop = prepared_.get_token()] {
        const bool is_new = !finder_;
        if (is_new) finder_ = open_finder(options);
        finder_->see(view.get(), frame, stop);
        return [this, reason = is_new && has_gpu ? finder_->cpu_reason() : ""] {
            if (!reason.empty()) emit fell_back(QString::fromStdString(reason));
        };
    });
}

void Selector::ask(Question question) {
    std::exchange(asked_, {}).request_stop();
    run(asked_.get_token(), [this, question = std::move(question)] { return finder_ ? question(*finder_) : Answer(); });
}

void Selector::drop_picture() {
    picture_.reset();
    withdraw();
    std::exchange(prepared_, {}).request_stop();
}

void Selector::free_model() {
    drop_picture();
    thread_.start([this] { finder_.reset(); });
}

void Selector::run(const std::stop_token& stop, std::function<Answer()> task) {
    idle_.start();
    if (++tasks_ == 1) emit busy_changed();
    thread_.start([this, stop, task = std::move(task)] {
        Answer answer;
        try {
            if (!stop.stop_requested()) answer = task();
        } catch (const std::exception& error) {
            if (!stop.stop_requested()) finder_.reset();
            answer = [this, cause = QString::fromUtf8(error.what())] {
                picture_.reset();
                emit failed(cause);
            };
        }
        const auto deliver = [this, stop, answer] {
            if (answer && !stop.stop_requested()) answer();
            if (--tasks_ == 0) emit busy_changed();
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    });
}

}  // namespace warpshop
