#pragma once

#include <random>

#include "gpu/sandbox/child.h"

namespace warpshop::cuda {

class Context;

/// Runs users' kernels in a child process, on copies of a job's pictures. The child can reach no other memory.
class GpuSandbox {
public:
    explicit GpuSandbox(Context& context) : context_(context) {}

    void run(const Job& job, const sandbox::ProgramPointer& program);
    void release_memory();

private:
    void run_in_child(const Job& job, const sandbox::ProgramPointer& program);
    sandbox::Child& prepare_child(size_t bytes);
    void restart_child();
    bool share_on_card(sandbox::Child& child);
    void share_through_host(sandbox::Child& child);
    void inspect(const Job& job, const sandbox::Order& order, uint32_t guard_word);

    Context& context_;
    Buffer arena_;
    size_t arena_bytes_ = 0;
    /// Where CUDA cannot share the arena, as on WSL, it crosses to the child and back through this.
    sandbox::Descriptor host_memory_{sandbox::open_memory()};
    Buffer on_host_;
    bool can_share_card_ = std::getenv("WARPSHOP_NO_CUDA_IPC") == nullptr;
    /// After the arena, which must not be freed while a child has it open.
    std::optional<sandbox::Child> child_;
    bool child_has_arena_ = false;
    sandbox::FaultMemory faults_;
    std::minstd_rand guard_words_{std::random_device()()};
};

}  // namespace warpshop::cuda
