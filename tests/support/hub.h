#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <QCryptographicHash>
#include <array>
#include <map>
#include <mutex>
#include <thread>

#include "app/select/model_file.h"
#include "gpu/core/error.h"

namespace warpshop::test {

/// Sets or clears variables of the environment while it lives.
class Variables {
public:
    Variables() = default;
    Variables(const Variables&) = delete;
    Variables& operator=(const Variables&) = delete;
    ~Variables() {
        for (const auto& [name, value] : before_) value.isNull() ? qunsetenv(name) : qputenv(name, value);
    }

    void set(const char* name, const QString& value) {
        before_.try_emplace(name, qgetenv(name));
        qputenv(name, value.toUtf8());
    }

private:
    std::map<QByteArray, QByteArray> before_;
};

/// Stands in for the model hub, on the loopback interface, with its cache in `folder`.
class Hub {
public:
    struct Reply {
        QByteArray body;
        /// What it claims; by default the truth.
        qsizetype length = -1;
        QByteArray status = "200 OK";
        /// It keeps the line open after the body, until the client hangs up.
        bool stalls = false;
    };

    explicit Hub(const QString& folder) : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
        socklen_t size = sizeof address;
        auto* const any = reinterpret_cast<sockaddr*>(&address);
        if (bind(listener_, any, size) != 0 || listen(listener_, 4) != 0 || getsockname(listener_, any, &size) != 0)
            throw Error("cannot listen");
        variables.set("HF_ENDPOINT", QString("http://127.0.0.1:%1/").arg(ntohs(address.sin_port)));
        variables.set("HF_HUB_CACHE", folder);
        variables.set("no_proxy", "*");
        for (const char* name : {"WARPSHOP_MODEL_DIR", "HF_HUB_OFFLINE", "HF_TOKEN"}) variables.set(name, "");
        thread_ = std::thread([this] { serve(); });
    }
    Hub(const Hub&) = delete;
    Hub& operator=(const Hub&) = delete;
    ~Hub() {
        shutdown(listener_, SHUT_RDWR);
        thread_.join();
        close(listener_);
    }

    static QByteArray content() { return QByteArray("weights ").repeated(400'000); }
    static ModelFile model() {
        return {"maker/model", "0123abcd", "model.safetensors", content().size(),
                QCryptographicHash::hash(content(), QCryptographicHash::Sha256).toHex()};
    }

    void answer(Reply reply) {
        const std::scoped_lock lock(mutex_);
        reply_ = std::move(reply);
    }
    QStringList requests() {
        const std::scoped_lock lock(mutex_);
        return requests_;
    }

    Variables variables;

private:
    void serve() {
        for (int line = 0; (line = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0; close(line)) {
            std::array<char, 4096> request{};
            recv(line, request.data(), request.size() - 1, 0);
            std::unique_lock lock(mutex_);
            requests_ << request.data();
            const Reply reply = reply_;
            lock.unlock();
            const QByteArray bytes = "HTTP/1.1 " + reply.status + "\r\nConnection: close\r\nContent-Length: " +
                                     QByteArray::number(reply.length < 0 ? reply.body.size() : reply.length) +
                                     "\r\n\r\n" + reply.body;
            send(line, bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (reply.stalls) recv(line, request.data(), 1, 0);
        }
    }

    int listener_;
    std::mutex mutex_;
    Reply reply_{content()};
    QStringList requests_;
    std::thread thread_;
};

}  // namespace warpshop::test

/// First line of a test that runs the real model, which it downloads into WARPSHOP_MODEL_DIR unless it is there.
#define WARPSHOP_NEED_MODEL()                                                                               \
    if (qEnvironmentVariableIsEmpty("WARPSHOP_MODEL_DIR")) GTEST_SKIP() << "WARPSHOP_MODEL_DIR is not set"; \
    ::warpshop::selecting_model().fetch([](qint64) {}, {})
