#include "app/autosave/autosave.h"

#include <QUuid>
#include <chrono>

#include "gpu/core/error.h"

namespace warpshop {

Autosave::Autosave(Document* document, QObject* parent, QString root)
    : QObject(parent), document_(document), root_(std::move(root)) {
    // One thread keeps writes and removals in order.
    writer_.setMaxThreadCount(1);
    timer_.setSingleShot(true);
    timer_.setInterval(std::chrono::milliseconds(500));
    connect(&timer_, &QTimer::timeout, this, [this] { write(); });
    connect(document, &Document::source_changed, this, &Autosave::discard);
    connect(document, &Document::steps_changed, this, &Autosave::schedule);
    connect(document, &Document::modified_changed, this, &Autosave::schedule);
    connect(document, &QObject::destroyed, &timer_, &QTimer::stop);
    schedule();
}

Autosave::~Autosave() {
    discard();
    writer_.waitForDone();
}

void Autosave::discard() {
    timer_.stop();
    std::exchange(stop_, {}).request_stop();
    if (folder_) writer_.start([folder = std::exchange(folder_, nullptr)] { folder->remove(); });
}

void Autosave::take_over(std::shared_ptr<WorkFolder> claim) { write(std::move(claim)); }

void Autosave::schedule() {
    if (!document_->is_modified()) {
        discard();
    } else if (!timer_.isActive()) {
        // Not started anew, or a long drag would never be written.
        timer_.start();
    }
}

void Autosave::write(std::shared_ptr<WorkFolder> superseded) {
    if (!document_->is_open()) return;
    if (!folder_) folder_ = std::make_shared<WorkFolder>(root_ + "/work-" + QUuid::createUuid().toString(QUuid::Id128));
    writer_.start([this, folder = folder_, source = document_->source(), stack = document_->stack(),
                   stop = stop_.get_token(), superseded = std::move(superseded)] {
        try {
            if (!stop.stop_requested()) folder->write(source, stack, stop);
            failing_ = false;
        } catch (const Cancelled&) {
            // The work was saved or given up meanwhile.
        } catch (const std::exception& error) {
            if (std::exchange(failing_, true)) return;
            const QString message = tr("Your edits cannot be kept for recovery: %1").arg(error.what());
            QMetaObject::invokeMethod(this, [this, message] { emit failed(message); });
            return;
        }
        if (superseded) superseded->remove();
    });
}

}  // namespace warpshop
