#pragma once

#include "app/kernels/kernel_file.h"
#include "app/timing/bottleneck.h"

/// NVIDIA's own tools. They watch `warpshop-cli probe`: one step, on noise like its input.
namespace warpshop {

struct Probe {
    Step step;
    ImageInfo input;
    int device = 0;
};

/// The programs' paths, or nothing where they are not installed.
QString sanitizer_program();
QString profiler_program();

/// What compute-sanitizer reports first.
struct Finding {
    QString message;
    std::vector<int> lines = {};

    QString sentence() const;
};

/// A race, or a bad access here or in the variant's watched trials. Throws Error or Cancelled.
std::optional<Finding> find_fault(const Probe& probe, const std::stop_token& stop);
std::optional<Finding> parse_sanitizer_log(const QString& log);

/// Of a compiled kernel, by nvdisasm. Throws Error or Cancelled.
QString disassemble(const std::string& cubin, const std::stop_token& stop);

/// Through Nsight Compute. Throws Error, also where the system does not allow it, or Cancelled.
Counters read_counters(const Probe& probe, const std::stop_token& stop);
Counters parse_profiler_log(const QString& log);

}  // namespace warpshop
