#pragma once

#include <filesystem>

#include "gpu/sandbox/descriptor.h"
#include "gpu/sandbox/protocol.h"

namespace warpshop::sandbox {

/// `warpshop-cli`, beside the running program.
std::filesystem::path helper_program();

/// How long one run may take: 2 s, or WARPSHOP_KERNEL_SECONDS.
double time_limit();

/// The parent's end of one child process, which it kills when it goes.
class Child {
public:
    /// Returns while the child is still starting. `device` is a CUDA device's index, or -1 for the CPU. `memory`
    /// becomes its child_memory.
    Child(int device, int memory);
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    /// False once it has crashed, failed or been stopped; and when it holds so many programs that a new child is due.
    bool is_usable() const;
    /// Sends the program if the child does not have it yet, and gives its number.
    size_t load(const ProgramPointer& program);
    /// For an order that runs none of the user's code.
    void tell(const Order& order);
    /// Throws UsageError for a launch that does not fit, and KernelFault.
    Reply run(const Order& order, double seconds);

private:
    Reply ask(const Order& order, std::string_view payload, double seconds);
    /// Gives the status of `waitpid`.
    int end();

    std::optional<Descriptor> socket_;
    pid_t process_ = 0;
    std::vector<ProgramPointer> loaded_;
};

/// Keeps a kernel that has failed from being run on the same job again, at every move of the pointer.
class FaultMemory {
public:
    /// Calls `run`, unless it has thrown KernelFault for this job before. That is then thrown again.
    void attempt(const Job& job, const ProgramPointer& program, const std::function<void()>& run);

private:
    struct Fault {
        ProgramPointer program;
        std::string step;
        ImageInfo input;
        std::string message;
    };

    std::vector<Fault> faults_;
};

}  // namespace warpshop::sandbox
