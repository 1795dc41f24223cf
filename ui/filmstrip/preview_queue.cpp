#include "ui/filmstrip/preview_queue.h"

#include <algorithm>

#include "app/document/document.h"
#include "app/document/settings.h"

namespace warpshop {

PreviewQueue::PreviewQueue(const Workspace& workspace) : workspace_(workspace) {
    threads_.setMaxThreadCount(static_cast<int>(workers_.size()));
}

PreviewQueue::~PreviewQueue() {
    want_only({});
    threads_.waitForDone();
}

void PreviewQueue::want(const QString& path) {
    if (!is_due(path)) return;
    if (just_wanted_.isEmpty()) QMetaObject::invokeMethod(this, &PreviewQueue::start_work, Qt::QueuedConnection);
    just_wanted_ += path;
}

void PreviewQueue::want_only(const QStringList& paths) {
    just_wanted_.clear();
    wanted_ = paths;
    for (Worker& worker : workers_) {
        if (!paths.contains(worker.path)) worker.stop.request_stop();
    }
    start_work();
}

void PreviewQueue::outdate(const QString& path) { outdated_.insert(path); }

void PreviewQueue::outdate_all() {
    for (const QString& path : previews_.keys()) outdate(path);
}

void PreviewQueue::restart(QSize size, qsizetype count) {
    previews_.setMaxCost(count);
    size_ = size;
    want_only({});
    previews_.clear();
    outdated_.clear();
}

bool PreviewQueue::is_due(const QString& path) const {
    const auto is_making_it = [&](const Worker& worker) {
        return worker.path == path && !worker.stop.stop_requested();
    };
    return (!previews_.contains(path) || outdated_.contains(path)) && std::ranges::none_of(workers_, is_making_it);
}

void PreviewQueue::start_work() {
    // More than a screen holds; what has been scrolled past falls off the list.
    constexpr qsizetype most_wanted = 250;
    wanted_ = std::exchange(just_wanted_, {}) + wanted_;
    wanted_.removeDuplicates();
    wanted_ = wanted_.mid(0, most_wanted);
    // Blank places are filled before any picture is improved.
    if (size_ == thumbnail_size)
        std::ranges::stable_partition(wanted_, [this](const QString& path) { return !previews_.contains(path); });
    for (Worker& worker : workers_) {
        while (worker.path.isEmpty() && !wanted_.isEmpty()) {
            if (const QString path = wanted_.takeFirst(); is_due(path)) start(worker, path);
        }
    }
}

void PreviewQueue::start(Worker& worker, const QString& path) {
    worker.path = path;
    worker.stop = {};
    outdated_.remove(path);
    Previewer::Order order{path, size_, workspace_.settings.max_pixels(), workspace_.settings.sidecars};
    order.may_be_rough = !previews_.contains(path);
    if (const Document& document = workspace_.document; path == document.source().path) {
        order.picture = document.source().picture;
        if (!in_effect(document.stack()).steps.empty()) order.stack = document.stack();
    }
    threads_.start([this, &worker, order, stop = worker.stop.get_token()] {
        QMetaObject::invokeMethod(this, [this, &worker, preview = worker.previewer.make(order, stop)] {
            const QString done = std::exchange(worker.path, {});
            if (worker.stop.stop_requested()) {
                outdate(done);
            } else {
                previews_.insert(done, new Preview(preview));
                if (preview.is_rough) outdate(done);
                emit made(done);
            }
            start_work();
        });
    });
}

}  // namespace warpshop
