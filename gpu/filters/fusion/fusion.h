#pragma once

#include "gpu/filters/fusion/formula.h"
#include "gpu/filters/fusion/stages.h"

namespace warpshop::filters::fusion {

/// The `cpu` variant of any filter that declares a formula.
void run_alone_on_cpu(const Job& job);
/// The `tuned` variant of such a filter, unless it has a kernel of its own.
void run_alone_on_gpu(const Job& job);
/// `reference`, and those two.
std::vector<Variant> variants_of_formula(void (*run_reference)(const Job&));
std::vector<Variant> variants_of_pixel_formula(void (*run_reference)(const Job&), const char* source);

}  // namespace warpshop::filters::fusion
