#include "tests/gpu/filters/harness.h"

#include <algorithm>
#include <cstring>

#include "gpu/engine/variant_choice.h"
#include "gpu/filters/registry.h"
#include "tests/gpu/filters/cases.h"

namespace warpshop::test {

std::vector<std::string> filter_ids() {
    std::vector<std::string> ids;
    for (const Filter& filter : built_in_filters()) ids.push_back(filter.id);
    return ids;
}

Image expected_of(const Step& step, const ImageView& input) {
    Image output(output_info(step, input.info));
    find_variant(*step.filter, "reference").run({input, output.view(), step});
    return output;
}

Image run_on(Backend& backend, const Step& step, const ImageView& whole, const std::optional<Part>& part) {
    const ImageInfo info = output_info(step, whole.info);
    const auto [read, made] = part.value_or(Part{Rect::of(whole.info), Rect::of(info)});
    const ImageView input = part_of(whole, Rect::of(whole.info), read);
    Image result(with_size(info, made.width(), made.height()));
    std::memset(result.view().data, 0x4d, result.info().bytes());
    const Buffer from = backend.allocate(backend.pitch(input.info) * input.info.height);
    const Buffer to = backend.allocate(backend.pitch(result.info()) * result.info().height);
    const ImageView resident_input{from.get(), backend.pitch(input.info), input.info};
    const ImageView resident_output{to.get(), backend.pitch(result.info()), result.info()};
    backend.upload(input, resident_input);
    backend.upload(result.view(), resident_output);
    Job job{.input = resident_input, .output = resident_output, .step = step, .left = made.left, .top = made.top};
    if (part) job.part = {read, whole.info};
    backend.start(choose_variant(step, whole.info, backend.processor()), job);
    backend.finish();
    backend.download(resident_output, result.view());
    return result;
}

std::vector<Step> with_each_variant(const Backend& backend, const Step& step, const ImageInfo& input) {
    std::vector<Step> steps;
    for (const Variant& variant : step.filter->variants) {
        if (variant.processor() != backend.processor() || variant.id == "reference") continue;
        if (!unavailable_reason(variant, backend.processor()).empty()) continue;
        if (variant.refusal == nullptr || variant.refusal(step, input).empty())
            steps.push_back(with_variant(step, variant.id));
    }
    return steps;
}

Tolerance tolerance_of(const Step& step, const ImageInfo& input) {
    return warpshop::tolerance_of(step, find_variant(*step.filter, step.variant), input);
}

std::string first_difference(const ImageView& first, const ImageView& second) {
    if (first.info != second.info) return "the sizes or formats differ";
    const size_t bytes = first.info.row_bytes();
    for (int y = 0; y < first.info.height; ++y) {
        if (std::memcmp(first.row(y), second.row(y), bytes) == 0) continue;
        const auto offset = std::mismatch(first.row(y), first.row(y) + bytes, second.row(y)).first - first.row(y);
        return "other bytes at (" + std::to_string(offset / first.info.pixel_bytes()) + ", " + std::to_string(y) + ")";
    }
    return {};
}

Faults::~Faults() {
    EXPECT_GT(checks_, 0U) << "nothing was checked";
    if (!report_.empty()) ADD_FAILURE() << faulty_variants_.size() << " of " << checks_ << " checks failed:" << report_;
}

void Faults::check(const Step& step, const ImageInfo& input, const std::string& problem, const std::string& context) {
    constexpr int most_lines = 4;
    ++checks_;
    if (problem.empty()) return;
    faulty_variants_.push_back(step.filter->id + ":" + step.variant);
    if (std::count(faulty_variants_.begin(), faulty_variants_.end(), faulty_variants_.back()) > most_lines) return;
    report_ += "\n  " + describe(step, input) + (context.empty() ? "" : " (" + context + ")") + ": " + problem;
}

}  // namespace warpshop::test
