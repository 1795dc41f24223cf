#include "gpu/arrays/chunks.h"

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/core/group.h"
#include "gpu/engine/schedule.h"
#include "gpu/filters/registry.h"

namespace warpshop::arrays {
namespace {

/// A filter that makes parts of integers and not of floats refuses only because its sums would round otherwise. It
/// reads no farther.
std::optional<Part> needs_at_any_depth(const Step& step, const ImageInfo& input, const Rect& wanted) {
    const auto needs = find_filter(step.filter->id)->needs;
    if (const std::optional<Part> part = needs(step, input, wanted)) return part;
    const std::optional<Part> part = needs(step, with_depth(input, Depth::u16), wanted);
    if (!part || part->input != part->output) return std::nullopt;
    // So sums that are shared by a few rows fall as they do in the whole picture.
    const Rect both = part->input.aligned(column_alignment, column_alignment);
    return Part{both, both};
}

void let_floats_be_divided(Step& step) {
    if (step.filter->needs == nullptr || step.filter->parts != nullptr) return;
    auto filter = std::make_shared<Filter>(*step.filter);
    filter->needs = needs_at_any_depth;
    step.filter = std::move(filter);
}

[[noreturn]] void refuse_chunks(const std::string& filter, const std::string& reason) {
    throw UsageError(filter + " cannot run in chunks, because it " + reason + "; put each picture in one chunk");
}

}  // namespace

Chunked::Chunked(Stack stack, const ImageInfo& source, Processor processor) : stack_(std::move(stack)) {
    for (const Step& step : stack_.steps) {
        if (step.enabled && step.filter->warp != nullptr) refuse_chunks(step.filter->id, "moves pixels");
    }
    for_each_step(stack_.steps, let_floats_be_divided);
    plan_ = make_plan(stack_, source, processor);
    for (const Pass& pass : plan_) {
        if (pass.steps.empty() || (pass.is_divisible && pass.survey == 0)) continue;
        const Step& step = stack_.steps[pass.steps.front()];
        refuse_chunks(step.is_group() ? pass_name(pass) : step.filter->id, "needs the whole picture");
    }
}

Rect Chunked::needs(const Rect& wanted) const {
    Rect needed;
    schedule(plan_, plan_.size(), wanted, true, [&needed](size_t picture, const Rect& rect) {
        if (picture == 0) needed = rect;
        return picture == 0;
    });
    return needed;
}

}  // namespace warpshop::arrays
