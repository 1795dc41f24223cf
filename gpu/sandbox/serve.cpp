#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

#include "gpu/core/error.h"
#include "gpu/sandbox/protocol.h"

namespace warpshop::sandbox {
namespace {

/// Also in the middle of an endless kernel.
void end_with_parent() {
    std::thread([] {
        pollfd parent{child_socket, POLLRDHUP, 0};
        while (poll(&parent, 1, -1) <= 0) {
        }
        _exit(0);
    }).detach();
}

Reply reply_of(const std::function<Reply()>& work) {
    try {
        return work();
    } catch (const UsageError& error) {
        return {Reply::Outcome::refusal, to_text(error.what())};
    } catch (const KernelFault& error) {
        return {Reply::Outcome::fault, to_text(error.what())};
    } catch (const std::exception& error) {
        return {Reply::Outcome::failure, to_text(error.what())};
    }
}

Reply obey(Runner& runner, const Order& order, const std::string& code) {
    if (order.verb == Order::Verb::run) return runner.run(order);
    order.verb == Order::Verb::load ? runner.load(code) : runner.share(order);
    return {};
}

}  // namespace

int serve(const std::function<std::unique_ptr<Runner>()>& open_runner) {
    // Ctrl+C is for the parent to act on, and a crash here is no reason for a core dump.
    setpgid(0, 0);
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    end_with_parent();

    std::unique_ptr<Runner> runner;
    const Reply start = reply_of([&] {
        runner = open_runner();
        return Reply();
    });
    for (Order order; receive_all(child_socket, std::as_writable_bytes(std::span(&order, 1)));) {
        std::string code(order.verb == Order::Verb::load ? order.bytes : 0, '\0');
        if (!receive_all(child_socket, std::as_writable_bytes(std::span(code)))) break;
        const Reply reply = runner ? reply_of([&] { return obey(*runner, order, code); }) : start;
        static_cast<void>(std::fflush(stdout));
        if (!send_all(child_socket, std::as_bytes(std::span(&reply, 1)))) break;
    }
    // The other thread may be ending the process at this moment.
    _exit(0);
}

}  // namespace warpshop::sandbox
