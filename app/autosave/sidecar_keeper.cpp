#include "app/autosave/sidecar_keeper.h"

#include <QFileInfo>
#include <QtConcurrent/QtConcurrentRun>

#include "app/document/document.h"
#include "app/files/picture.h"
#include "gpu/core/error.h"

namespace warpshop {

SidecarKeeper::SidecarKeeper(Document& document, QObject* parent) : QObject(parent), document_(document) {
    // Sooner than the recovery folder is written, which is then not needed.
    timer_.setInterval(std::chrono::milliseconds(250));
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &SidecarKeeper::start_writing);
    connect(&writing_, &QFutureWatcherBase::finished, this, &SidecarKeeper::finish_writing);
    connect(&document, &Document::edited, this, &SidecarKeeper::schedule);
    connect(&document, &Document::modified_changed, this, [this] {
        if (document_.is_modified() && !is_failing_ && !document_.source_file_has_changed()) schedule();
    });
    connect(&document, &Document::source_changed, this, [this] {
        writing_.waitForFinished();
        sidecar_.reset();
        is_due_ = is_writing_ = is_failing_ = false;
    });
}

SidecarKeeper::~SidecarKeeper() { writing_.waitForFinished(); }

void SidecarKeeper::keep(Sidecar sidecar) {
    sidecar_ = std::move(sidecar);
    if (document_.is_modified()) {
        schedule();
    } else if (sidecar_->version.exists()) {
        document_.set_saved_stack(document_.stack(), {sidecar_->path, sidecar_->version});
        // Under the picture's new name, it is found even after the pixels have changed.
        if (sidecar_->path != sidecar_path(sidecar_->picture)) schedule();
    }
}

void SidecarKeeper::set_enabled(bool enabled) {
    enabled_ = enabled;
    if (document_.is_modified()) schedule();
}

void SidecarKeeper::schedule() {
    is_due_ = true;
    // Not started anew, or a long drag would never be written.
    if (!timer_.isActive()) timer_.start();
}

void SidecarKeeper::flush() {
    finish_writing();
    start_writing();
    finish_writing();
}

std::optional<Sidecar> SidecarKeeper::give_up_edits() {
    finish_writing();
    try {
        if (sidecar_) return remove_sidecar(*std::exchange(sidecar_, std::nullopt));
    } catch (const Error&) {
        // Its hash no longer fits the picture, so its steps are not applied again.
    }
    return std::nullopt;
}

void SidecarKeeper::start_writing() {
    if (is_writing_ || !std::exchange(is_due_, false) || !enabled_ || !sidecar_) return;
    // The steps may belong to pixels that the file no longer holds. If it has gone, they follow it to its new name.
    if (document_.source_file_has_changed()) {
        emit held_up();
        if (QFileInfo::exists(document_.source().path)) return;
    }
    is_writing_ = true;
    const auto write = [old = *sidecar_, stack = document_.stack(),
                        fingerprint = document_.source().picture->metadata.origin.fingerprint]() -> Outcome {
        try {
            const Sidecar there = FileVersion::at(old.path).exists() ? old : new_sidecar(old.picture);
            return {is_a_starting_stack(stack) ? remove_sidecar(there) : write_sidecar(there, fingerprint, stack),
                    stack,
                    {}};
        } catch (const std::exception& error) {
            return {old, stack, error.what()};
        }
    };
    writing_.setFuture(QtConcurrent::run(write));
}

void SidecarKeeper::finish_writing() {
    if (!std::exchange(is_writing_, false)) return;
    const Outcome outcome = writing_.result();
    sidecar_ = outcome.sidecar;
    if (outcome.error.isEmpty()) {
        is_failing_ = false;
        document_.set_saved_stack(document_.source_file_has_changed() ? std::nullopt : std::optional(outcome.stack),
                                  {sidecar_->path, sidecar_->version});
        emit written(document_.source().path);
    } else if (!std::exchange(is_failing_, true)) {
        emit failed(tr("Your edits cannot be kept beside the picture (%1). Save the result or a recipe elsewhere.")
                        .arg(outcome.error));
    }
    if (is_due_) schedule();
}

}  // namespace warpshop
