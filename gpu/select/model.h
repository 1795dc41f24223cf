#pragma once

#include "gpu/select/decoder.h"

namespace warpshop::sam {

/// The model on one processor. The backend outlives it, and one thread uses both at a time.
class Model {
public:
    /// Throws Error, or DeviceError if the GPU cannot run it.
    Model(Backend& backend, const Weights& weights)
        : bench_(backend), encoder_(bench_, weights), decoder_(bench_, weights) {}

    /// The view is rgba8 in sRGB, and `view_side` each way. Throws Cancelled, and has then seen nothing.
    void see(const Image& view, const std::stop_token& stop = {}) { encoder_.encode(view.view().data, stop); }
    /// For prompts in fractions of the view that it saw last.
    Proposals propose(const Prompts& prompts) { return decoder_.decode(encoder_.features(), prompts); }

private:
    Workbench bench_;
    Encoder encoder_;
    Decoder decoder_;
};

}  // namespace warpshop::sam
