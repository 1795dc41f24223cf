#pragma once

#include "gpu/engine/engine.h"

namespace warpshop {

class Document;

/// What the selected step is given, as the lab takes it: at the file's precision, unless only floats suit the step's
/// variant. It can be made on any thread.
class StepInput {
public:
    StepInput(const Document& document, Processor processor);

    /// Leaves none of the engine's memory in use.
    std::shared_ptr<const Image> make(Engine& engine, const std::stop_token& stop) const;

private:
    std::shared_ptr<const Image> source_;
    Stack earlier_;
};

/// What the selected step is given in the preview. Nothing if an earlier step cannot run.
std::optional<ImageInfo> previewed_input(const Document& document);

}  // namespace warpshop
