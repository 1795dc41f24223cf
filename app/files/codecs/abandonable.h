#pragma once

#include <QByteArray>
#include <future>
#include <thread>

#include "gpu/core/error.h"

namespace warpshop {

/// An encoder can go for many seconds without asking whether to stop, so it works on a thread that nobody has to wait
/// for. It must own all that it uses.
template <class Encoder>
QByteArray encode_unless_stopped(std::unique_ptr<Encoder> encoder, const std::stop_token& stop) {
    std::packaged_task task([owned = std::move(encoder)] { return owned->encode(); });
    std::future<QByteArray> result = task.get_future();
    std::thread(std::move(task)).detach();
    while (result.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        if (stop.stop_requested()) throw Cancelled();
    }
    return result.get();
}

}  // namespace warpshop
