#pragma once

#include "app/files/load.h"
#include "app/files/save.h"
#include "gpu/engine/engine.h"

namespace warpshop {

/// What is done to each picture.
struct Treatment {
    /// A variant that the device cannot run fails the job.
    Stack stack = {};
    SaveOptions save = {};
    /// Its limit on pixels holds for the files too.
    EngineOptions engine = {};
};

/// The treatment's engine options, with `auto` turned into `cpu` where that ends the job before CUDA would.
EngineOptions soonest_engine(const Treatment& treatment, const ImageInfo& source, size_t pictures,
                             const std::stop_token& stop);

/// Throws DeviceError, naming the step, if one that is enabled asks for a variant that the engine cannot run.
void require_variants(const std::vector<Step>& steps, const Engine& engine);

}  // namespace warpshop
