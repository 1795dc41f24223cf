#pragma once

#include "gpu/core/filter.h"

/// Which variant of a step runs where.
namespace warpshop {

/// Why the variant cannot run with this processor at all (no GPU, no NPP), or nothing.
std::string unavailable_reason(const Variant& variant, Processor processor);
/// Resolves `auto`. Throws UsageError if the variant refuses the step or its launch shape, DeviceError if unavailable.
const Variant& choose_variant(const Step& step, const ImageInfo& input, Processor processor);
/// Sets each variant that is unavailable to `auto`, and gives a warning for each.
std::vector<std::string> make_runnable(std::vector<Step>& steps, Processor processor);
/// Whether an enabled step asks by name for a variant that runs on this processor.
bool names_variant_on(std::span<const Step> steps, Processor processor);

}  // namespace warpshop
