#pragma once

#include "app/kernels/kernel_file.h"
#include "app/timing/explanation.h"

/// NVIDIA's own tools, each run on `warpshop-cli probe`: one step, on noise like its input.
namespace warpshop {

struct Probe {
    Step step;
    ImageInfo input;
    int device = 0;
};

/// The programs' paths, or nothing where they are not installed.
QString sanitizer_program();
QString profiler_program();

/// The first bad access that compute-sanitizer finds, or nothing. Throws Error or Cancelled.
std::optional<Diagnostic> find_bad_access(const Probe& probe, const std::stop_token& stop);
std::optional<Diagnostic> parse_sanitizer_log(const QString& log);

/// Through Nsight Compute. Throws Error, also where the system does not allow it, or Cancelled.
Counters read_counters(const Probe& probe, const std::stop_token& stop);
Counters parse_profiler_log(const QString& log);

}  // namespace warpshop
