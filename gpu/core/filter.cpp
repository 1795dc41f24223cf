#include "gpu/core/filter.h"

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {

ImageInfo output_info(const Step& step, const ImageInfo& input) {
    if (step.filter->output == nullptr) return input;
    const ImageInfo output = step.filter->output(step, input);
    // A slip of the finger in a size must not fill the memory; a picture that was let in may still be turned.
    constexpr size_t gigapixel = 1'000'000'000;
    if (output.pixels() > std::max(gigapixel, 4 * input.pixels())) {
        throw UsageError(step.filter->id + ": a result of " + std::to_string(output.width) + "x" +
                         std::to_string(output.height) + " is over the limit of one gigapixel");
    }
    return output;
}

Tolerance tolerance_of(const Step& step, const Variant& variant, const ImageInfo& input) {
    if (variant.tolerance != nullptr) return variant.tolerance(step, input);
    return step.filter->tolerance != nullptr ? step.filter->tolerance(step, input) : Tolerance{};
}

const Variant& find_variant(const Filter& filter, std::string_view id) {
    for (const Variant& variant : filter.variants) {
        if (variant.id == id) return variant;
    }
    std::vector<std::string> known{"auto"};
    for (const Variant& variant : filter.variants) known.push_back(variant.id);
    throw UsageError(filter.id + ": unknown variant " + in_quotes(id) + "; it has " + comma_list(known));
}

}  // namespace warpshop
