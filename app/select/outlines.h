#pragma once

#include "app/files/picture.h"
#include "gpu/select/finder.h"

namespace warpshop {

/// With the weights of selecting_model, which are read at its first use.
std::unique_ptr<sam::Finder> open_finder(const EngineOptions& options);

/// Asks the model for each object that has only its prompts, and does nothing if there is none. Throws Error or
/// Cancelled.
void find_outlines(Stack& stack, const Picture& picture, Engine& engine, const std::stop_token& stop);

}  // namespace warpshop
