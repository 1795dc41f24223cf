#include "app/document/read_ahead.h"

#include <QThread>
#include <QtConcurrent/QtConcurrentRun>

#include "gpu/core/error.h"

namespace warpshop {
namespace {

/// A larger picture is left until it is asked for.
constexpr size_t most_bytes_ahead = size_t{1} << 30U;

ReadAhead::PicturePointer decode_ahead(const QString& path, const LoadOptions& options) {
    try {
        if (options.stop.stop_requested() || probe_picture(path, options).info.bytes() > most_bytes_ahead)
            return nullptr;
        return std::make_shared<Picture>(load_picture(path, options));
    } catch (...) {
        return nullptr;  // Opening it will say what is wrong.
    }
}

}  // namespace

ReadAhead::ReadAhead() { thread_.setMaxThreadCount(1); }

ReadAhead::~ReadAhead() {
    expect({}, nullptr, 0);
    thread_.waitForDone();
}

void ReadAhead::expect(const QStringList& paths, const PicturePointer& open, uint64_t max_pixels) {
    const std::scoped_lock lock(mutex_);
    std::map<QString, Entry> old = std::exchange(entries_, {});
    if (open) entries_[open->metadata.origin.path] = {QtConcurrent::run([open] { return open; })};
    for (const QString& path : paths) {
        if (entries_.contains(path) || entries_.insert(old.extract(path)).inserted) continue;
        Entry& entry = entries_[path];
        entry.picture =
            QtConcurrent::run(&thread_, decode_ahead, path, LoadOptions{max_pixels, entry.stop.get_token(), true});
    }
    for (auto& [path, entry] : old) entry.stop.request_stop();
}

ReadAhead::PicturePointer ReadAhead::load(const QString& path, const LoadOptions& options) {
    std::unique_lock lock(mutex_);
    const auto entry = entries_.find(path);
    const std::optional ahead = entry == entries_.end() ? std::nullopt : std::optional(entry->second.picture);
    lock.unlock();
    if (ahead) {
        while (!ahead->isFinished()) {
            if (options.stop.stop_requested()) throw Cancelled();
            QThread::msleep(5);
        }
        PicturePointer picture = ahead->result();
        if (picture && picture->metadata.origin.version == FileVersion::at(path)) return picture;
    }
    return std::make_shared<Picture>(load_picture(path, {options.max_pixels, options.stop, true, options.on_preview}));
}

}  // namespace warpshop
