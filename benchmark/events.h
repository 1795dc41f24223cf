#pragma once

#include <QApplication>
#include <QDeadlineTimer>
#include <QTimer>
#include <functional>

#include "gpu/core/error.h"

namespace warpshop {

inline void run_events_until(const char* what, const std::function<bool()>& condition) {
    const QDeadlineTimer deadline(std::chrono::seconds(60));
    QTimer wake_up;
    wake_up.start(std::chrono::milliseconds(50));
    while (!condition()) {
        if (deadline.hasExpired()) throw Error(std::string("timed out waiting until ") + what);
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

}  // namespace warpshop
