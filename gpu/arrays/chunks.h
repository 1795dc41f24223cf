#pragma once

#include "gpu/engine/plan.h"

namespace warpshop::arrays {

/// A stack's work on a picture of which only a chunk and its margin are at hand at a time.
class Chunked {
public:
    /// Throws UsageError, naming a step that moves pixels or needs the whole picture.
    Chunked(Stack stack, const ImageInfo& source, Processor processor);

    /// The one to run.
    const Stack& stack() const { return stack_; }
    /// What must be at hand of the source to make that rectangle of the result.
    Rect needs(const Rect& wanted) const;

private:
    Stack stack_;
    Plan plan_;
};

}  // namespace warpshop::arrays
