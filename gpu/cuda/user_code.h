#pragma once

#include "gpu/sandbox/protocol.h"

/// Users' kernels, for code that includes none of CUDA's headers; absent.cpp answers in a build without it.
namespace warpshop::cuda {

/// What the job's kernels must be compiled for: 90 for sm_90.
int architecture_of(const Job& job);
/// Throws UsageError for a launch that does not fit, and KernelFault.
void run_user_kernels(const Job& job, const sandbox::ProgramPointer& program);
/// From now on they run in this process and on the job's own buffers, where a sanitizer or a profiler sees them.
void stop_sandboxing();
/// The child's side.
std::unique_ptr<sandbox::Runner> open_runner(int device);

}  // namespace warpshop::cuda
