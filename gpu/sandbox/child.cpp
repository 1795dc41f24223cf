#include "gpu/sandbox/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstring>
#include <utility>

namespace warpshop::sandbox {
namespace {

constexpr size_t most_loaded_programs = 200;
constexpr size_t most_remembered_faults = 16;
/// For starting CUDA and compiling PTX.
constexpr double set_up_seconds = 60;

/// A copy with a number above those that the child is given, so that handing one over cannot replace the other.
int out_of_the_way(int descriptor) {
    return checked(fcntl(descriptor, F_DUPFD_CLOEXEC, child_memory + 1), "start a child process");
}

pid_t spawn_helper(int device, int socket, int memory) {
    const Descriptor socket_copy(out_of_the_way(socket));
    const Descriptor memory_copy(out_of_the_way(memory));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> owned_actions(
        &actions, posix_spawn_file_actions_destroy);
    posix_spawn_file_actions_adddup2(&actions, socket_copy.number(), child_socket);
    posix_spawn_file_actions_adddup2(&actions, memory_copy.number(), child_memory);
    // A kernel's printf must not end up among a command's results.
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

    std::array<std::string, 3> words{helper_program(), "sandbox", "--device-index=" + std::to_string(device)};
    const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
    pid_t process = 0;
    errno = posix_spawn(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
    checked(-errno, ("start " + words[0] + ", which runs users' code").c_str());
    return process;
}

bool answers_within(int socket, double seconds) {
    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
    pollfd answer{socket, POLLIN, 0};
    while (true) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
        const int ready = poll(&answer, 1, static_cast<int>(std::max<int64_t>(left, 0)));
        if (ready >= 0 || errno != EINTR) return ready > 0;
    }
}

std::string describe_end(int status) {
    if (!WIFSIGNALED(status)) return "it crashed: its process ended with status " + std::to_string(WEXITSTATUS(status));
    return std::string("it crashed: ") + sigdescr_np(WTERMSIG(status));
}

}  // namespace

std::filesystem::path helper_program() {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename("warpshop-cli");
}

double time_limit() {
    static const Parameter seconds{.id = "WARPSHOP_KERNEL_SECONDS", .label = {}, .help = {}, .min = 0.01, .max = 3600};
    const char* given = std::getenv(seconds.id.c_str());
    return given == nullptr ? 2 : std::get<double>(parse_value(seconds, given));
}

Child::Child(int device, int memory) {
    std::array<int, 2> ends{};
    checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "start a child process");
    socket_.emplace(ends[0]);
    const Descriptor far_end(ends[1]);
    process_ = spawn_helper(device, far_end.number(), memory);
}

Child::~Child() { end(); }

bool Child::is_usable() const {
    // It has nothing to say unasked, so this is the end of its socket.
    return process_ != 0 && loaded_.size() < most_loaded_programs && !answers_within(socket_->number(), 0);
}

size_t Child::load(const ProgramPointer& program) {
    const auto number = static_cast<size_t>(std::ranges::find(loaded_, program) - loaded_.begin());
    if (number < loaded_.size()) return number;
    ask({.verb = Order::Verb::load, .bytes = program->code.size()}, program->code, set_up_seconds);
    loaded_.push_back(program);
    return number;
}

void Child::tell(const Order& order) { ask(order, {}, set_up_seconds); }

Reply Child::run(const Order& order, double seconds) { return ask(order, {}, seconds); }

Reply Child::ask(const Order& order, std::string_view payload, double seconds) {
    const int socket = socket_->number();
    const bool is_sent =
        send_all(socket, std::as_bytes(std::span(&order, 1))) && send_all(socket, std::as_bytes(std::span(payload)));
    if (is_sent && !answers_within(socket, seconds)) {
        end();
        throw KernelFault("it was stopped at the time limit of " + format_value(std::round(seconds * 100) / 100) +
                          " s");
    }
    Reply reply;
    if (!receive_all(socket, std::as_writable_bytes(std::span(&reply, 1)))) throw KernelFault(describe_end(end()));
    if (reply.outcome == Reply::Outcome::done) return reply;
    reply.message.back() = '\0';
    if (reply.outcome == Reply::Outcome::refusal) throw UsageError(reply.message.data());
    end();
    if (reply.outcome == Reply::Outcome::fault) throw KernelFault(reply.message.data());
    throw Error(std::string("the process for users' code failed: ") + reply.message.data());
}

int Child::end() {
    int status = 0;
    const pid_t process = std::exchange(process_, 0);
    if (process == 0) return status;
    kill(process, SIGKILL);
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

void FaultMemory::attempt(const Job& job, const ProgramPointer& program, const std::function<void()>& run) {
    const std::string step = format_step(job.step);
    for (const Fault& fault : faults_) {
        if (fault.program == program && fault.step == step && fault.input == job.input.info) {
            throw KernelFault(fault.message);
        }
    }
    try {
        run();
    } catch (const KernelFault& fault) {
        if (faults_.size() == most_remembered_faults) faults_.erase(faults_.begin());
        faults_.push_back({program, step, job.input.info, program->name + ": " + fault.what()});
        throw KernelFault(faults_.back().message);
    }
}

}  // namespace warpshop::sandbox
