#pragma once

#include "app/files/load.h"
#include "gpu/engine/engine.h"

namespace warpshop {

/// The arguments of `warpshop-cli bench`, as they were typed.
struct BenchRequest {
    std::string input;
    std::string size;
    std::string format = "rgba8";
    bool alpha = false;
    std::vector<Step> steps;
    std::string variants;
    std::string sweep;
    std::string cache = "cold";
    double seconds = 0.5;
    bool tune = false;
    bool kernels = false;
    bool explain = false;
    bool profile = false;
    std::string csv;
    std::string replay;
    EngineOptions engine;
};

/// Throws UsageError.
ImageInfo noise_info(const BenchRequest& request);

/// Prints the tables and returns the exit status.
int run_bench(const BenchRequest& request);

}  // namespace warpshop
