#include "gpu/core/filter.h"

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

[[noreturn]] void refuse_result(const Step& step, int64_t width, int64_t height, const std::string& limit) {
    throw UsageError(step.filter->id + ": a result of " + std::to_string(width) + " x " + std::to_string(height) +
                     " pixels is more than the limit of " + limit);
}

}  // namespace

const TuneConstant* Variant::find_constant(std::string_view name) const {
    const auto found = std::ranges::find(constants, name, &TuneConstant::id);
    return found == constants.end() ? nullptr : &*found;
}

const TuneConstant* Filter::find_constant(std::string_view name) const {
    for (const Variant& variant : variants) {
        if (const TuneConstant* constant = variant.find_constant(name)) return constant;
    }
    return nullptr;
}

ImageInfo output_info(const Step& step, const ImageInfo& input, uint64_t max_pixels) {
    if (step.filter->is_missing) {
        throw UsageError(step.filter->id + ": this filter is not installed; install its file, or switch the step off");
    }
    for (const Value& value : step.values) {
        if (const auto* asset = std::get_if<Asset>(&value); asset != nullptr && !asset->problem.empty())
            throw UsageError(step.filter->id + ": " + asset->problem);
    }
    if (step.filter->output == nullptr) return input;
    ImageInfo output = step.filter->output(step, input);
    output.colors = input.colors;
    if (step.is_blended() && !input.is_gray()) {
        output.format = rgba_format(output.depth());
        output.has_alpha = output.has_alpha || input.has_alpha;
    }
    check_sides(step, output.width, output.height);
    if (output.pixels() > max_pixels) {
        refuse_result(step, output.width, output.height, std::to_string(max_pixels) + " pixels");
    }
    return output;
}

std::optional<Part> part_of(const Step& step, const ImageInfo& input, const Rect& wanted) {
    const Rect output = wanted.aligned(column_alignment);
    if (step.filter->needs != nullptr) return step.filter->needs(step, input, output);
    return step.filter->formula != nullptr ? std::optional(Part{output, output}) : std::nullopt;
}

void check_sides(const Step& step, int64_t width, int64_t height) {
    if (std::max(width, height) > longest_side)
        refuse_result(step, width, height, std::to_string(longest_side) + " a side");
}

Tolerance tolerance_of(const Step& step, const Variant& variant, const ImageInfo& input) {
    if (variant.tolerance != nullptr) return variant.tolerance(step, input);
    return step.filter->tolerance != nullptr ? step.filter->tolerance(step, input) : Tolerance{};
}

Value TakenValues::nearest(const Value& value) const {
    if (!is_range()) return std::ranges::count(values, value) > 0 ? value : values.front();
    return std::max(std::get<double>(values[0]), std::min(std::get<double>(value), std::get<double>(values[1])));
}

Step within_limits(Step step) {
    for (const auto& [id, taken] : find_variant(*step.filter, step.variant).only)
        step.set(id, taken.nearest(step.value(id)));
    return step;
}

const Variant& fastest_variant(const Filter& filter, Processor processor) {
    return *std::ranges::find(filter.variants, processor == Processor::cuda ? Role::tuned : Role::cpu, &Variant::role);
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
