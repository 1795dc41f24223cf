#include "gpu/engine/region.h"

#include "gpu/core/pixel.h"
#include "gpu/cpu/parallel.h"

namespace warpshop {
namespace {

/// A part begins at a multiple of this many columns, where a whole picture's vectors and tiles begin too.
constexpr int column_alignment = 64;

Rect aligned(Rect rect) {
    rect.left -= rect.left % column_alignment;
    return rect;
}

/// Nothing if it takes the whole input.
std::optional<PassPart> part_for(const Pass& pass, const Rect& wanted) {
    const Rect output = aligned(wanted);
    const auto* step = std::get_if<Step>(&pass.work);
    if (step == nullptr) return PassPart{output, output};
    // Whoever names another variant wants to see it at work on the picture.
    if (find_variant(*step->filter, step->variant).role != Role::cpu) return std::nullopt;
    if (step->filter->needs != nullptr) {
        const std::optional<Rect> input = step->filter->needs(*step, pass.input, output);
        return input ? std::optional(PassPart{*input, output}) : std::nullopt;
    }
    const std::optional<int> halo =
        step->filter->halo != nullptr ? step->filter->halo(*step, pass.input) : std::nullopt;
    if (!halo) return std::nullopt;
    const Rect both = aligned(wanted.grown(*halo).within(pass.input));
    return PassPart{both, both};
}

void pick_samples(const Job& job) {
    const ImageInfo& from = job.input.info;
    const ImageInfo& to = job.output.info;
    const auto middle = [](int cell, int cells, int length) {
        return static_cast<int>((2 * int64_t{cell} + 1) * length / (2 * int64_t{cells}));
    };
    cpu::for_each_row(job, [&](int y) {
        visit_pixel(from, [&]<class P>(P) {
            const P* row = job.input.row<P>(middle(y, to.height, from.height));
            for (int x = 0; x < to.width; ++x) job.output.row<P>(y)[x] = row[middle(x, to.width, from.width)];
        });
    });
}

/// Appends the passes that give a lattice of a picture's pixels. Point steps are taken after the picking, and so need
/// not make their whole picture.
size_t add_samples(Plan& plan, size_t picture, const ImageInfo& info, const FilterSurvey& survey) {
    static const Filter picking{
        .id = "samples", .label = {}, .help = {}, .variants = {{"cpu", {}, Role::cpu, pick_samples}}};
    Pass pass{with_variant(Step(picking), "cpu"), {picture}, info, with_size(info, survey.columns, survey.rows), {}};
    if (picture > 0) {
        const Pass maker = plan[picture - 1];
        const auto* step = std::get_if<Step>(&maker.work);
        if (step != nullptr ? step->filter->formula != nullptr && step->variant == "cpu"
                            : std::holds_alternative<filters::fusion::Stages>(maker.work)) {
            pass = {maker.work,
                    {add_samples(plan, maker.inputs[0], maker.input, survey)},
                    with_size(maker.input, survey.columns, survey.rows),
                    pass.output,
                    {}};
        }
    }
    plan.push_back(std::move(pass));
    return plan.size();
}

/// Each survey becomes passes of its own, which all parts share.
Plan with_surveys_apart(const Plan& plan) {
    Plan apart;
    std::vector<size_t> new_place{0};
    for (Pass pass : plan) {
        for (size_t& input : pass.inputs) input = new_place[input];
        const auto* step = std::get_if<Step>(&pass.work);
        if (step != nullptr && step->filter->survey != nullptr && step->variant == "cpu") {
            const FilterSurvey survey = step->filter->survey(pass.input);
            const size_t samples = add_samples(apart, pass.inputs[0], pass.input, survey);
            const ImageInfo lattice = apart.back().output;
            apart.push_back({survey.step, {samples}, lattice, output_info(survey.step, lattice), {}});
            pass.inputs.push_back(apart.size());
        }
        apart.push_back(std::move(pass));
        new_place.push_back(apart.size());
    }
    return apart;
}

}  // namespace

Plan plan_region(const Plan& plan, const Rect& wanted) {
    if (plan.empty() || wanted == Rect::of(plan.back().output)) return plan;
    Plan region = with_surveys_apart(plan);
    std::vector<Rect> needed(region.size() + 1);
    needed.back() = wanted;
    for (size_t index = region.size(); index-- > 0;) {
        Pass& pass = region[index];
        const Rect& own = needed[index + 1];
        // A mask's plan holds passes that nothing reads.
        if (own.is_empty()) continue;
        if (own != Rect::of(pass.output)) pass.part = part_for(pass, own);
        for (size_t order = 0; order < pass.inputs.size(); ++order) {
            const size_t input = pass.inputs[order];
            const Rect whole = Rect::of(input == 0 ? pass.input : region[input - 1].output);
            needed[input] = needed[input].joined(pass.reads_a_part_of(order) ? pass.part.value().input : whole);
        }
    }
    return region;
}

size_t pixels_made(const Plan& plan, bool only_in_parts) {
    size_t pixels = 0;
    for (const Pass& pass : plan) pixels += pass.part || !only_in_parts ? pass.place().pixels() : 0;
    return pixels;
}

std::vector<Rect> regions_for(const Plan& plan) {
    // A few of them in floats fit the last level of the cache.
    constexpr int width = 1024;
    constexpr int height = 192;
    constexpr double most_overlap = 1.5;
    const auto is_large_in_floats = [](const Pass& pass) {
        return pass.output.depth() == Depth::f32 && pass.output.pixels() > size_t{8} * width * height;
    };
    if (plan.empty() || std::none_of(plan.begin(), plan.end() - 1, is_large_in_floats)) return {};

    const ImageInfo& info = plan.back().output;
    const auto region_at = [&](int x, int y) { return Rect{x, y, x + width, y + height}.within(info); };
    const Rect middle = region_at(info.width / 2 / width * width, info.height / 2 / height * height);
    const Plan typical = plan_region(plan, middle);
    const double count = static_cast<double>(info.pixels()) / static_cast<double>(middle.pixels());
    if (!typical.back().part ||
        count * static_cast<double>(pixels_made(typical, true)) > most_overlap * static_cast<double>(pixels_made(plan)))
        return {};

    std::vector<Rect> regions;
    for (int y = 0; y < info.height; y += height) {
        for (int x = 0; x < info.width; x += width) {
            regions.push_back(region_at(x, y));
            // At a border that mirrors, one region may need all of a picture. Those that follow would make it anew.
            const bool is_at_border = x == 0 || y == 0 || x + width >= info.width || y + height >= info.height;
            const auto count_parts = [](const Plan& passes) {
                return std::ranges::count_if(passes, [](const Pass& pass) { return pass.part.has_value(); });
            };
            if (is_at_border && count_parts(plan_region(plan, regions.back())) < count_parts(typical)) return {};
        }
    }
    return regions;
}

}  // namespace warpshop
