#include "ui/lab/step_input.h"

#include "app/document/document.h"
#include "app/files/picture.h"
#include "gpu/engine/variant_choice.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

bool needs_floats(const Document& document) {
    const Step& step = *document.selected_step();
    const std::optional<ImageInfo> stored = document.input_info(document.selected());
    const std::optional<ImageInfo> previewed = previewed_input(document);
    if (step.variant == "auto" || !stored || !previewed) return false;
    const auto& refusal = find_variant(*step.filter, step.variant).refusal;
    return refusal && !refusal(step, *stored).empty() && refusal(step, *previewed).empty();
}

}  // namespace

StepInput::StepInput(const Document& document, Processor processor)
    : source_(document.source().picture, &document.source().picture->image),
      earlier_{{document.steps().begin(), document.steps().begin() + document.selected()}} {
    std::erase_if(earlier_.steps, [](const Step& step) { return !step.enabled; });
    make_runnable(earlier_.steps, processor);
    if (needs_floats(document)) earlier_.steps.push_back(parse_step("depth:bits=32"));
}

std::shared_ptr<const Image> StepInput::make(Engine& engine, const std::stop_token& stop) const {
    auto input =
        earlier_.steps.empty() ? source_ : std::make_shared<const Image>(engine.apply(*source_, earlier_, stop));
    engine.release_memory();
    return input;
}

std::optional<ImageInfo> previewed_input(const Document& document) {
    const std::optional<ImageInfo> input = document.input_info(document.selected());
    // A mosaic stays as it is at any precision.
    if (!input || document.selected_step()->filter->id == "develop") return input;
    return with_depth(*input, working_depth(document.stack(), *input));
}

}  // namespace warpshop
