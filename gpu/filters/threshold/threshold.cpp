#include "gpu/filters/threshold/point.h"

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"
#include "gpu/filters/grayscale/cpu.h"
#include "gpu/filters/threshold/otsu.h"

namespace warpshop::filters::threshold {

Filter declare();

namespace {

void run_reference(const Job& job) {
    const double level = level_for(job, std::identity());
    const double full = job.input.info.full_scale();
    plain::fill(job, [&](int x, int y) {
        const plain::Color color = plain::read(job.input, x, y);
        const double result = plain::luma(color, job.input.info.depth()) / full >= level ? full : 0;
        return plain::Color{result, result, result, color[plain::alpha]};
    });
}

void run_cpu(const Job& job) {
    const Cut cut = cut_at(level_for(job, std::identity()), job.input.info);
    cpu::for_each_piece(job, [&job, cut](cpu::Piece piece) {
        cpu::PieceLevels levels;
        grayscale::read_luma(job.input, piece, {}, levels.data());
        for (int x = 0; x < piece.count; ++x) levels[x] = cut(levels[x]);
        grayscale::write_gray(levels.data(), job, piece);
    });
}

ImageInfo output(const Step& /*step*/, const ImageInfo& input) { return as_gray_if_opaque(input); }

PointFormula formula(const Step& step, const ImageInfo& input) { return {cut_at(step.number("level"), input)}; }

/// A level that comes from the whole picture makes it no point filter.
std::vector<Step> parts(const Step& step, const ImageInfo& /*input*/) {
    // A user's variant is left to refuse the step.
    if (!finds_its_level(step) || (step.variant != "auto" && find_variant(*step.filter, step.variant).is_users()))
        return {step};
    static const Filter surveying = [] {
        Filter filter = declare();
        filter.parts = nullptr;
        filter.formula = nullptr;
        filter.needs = same_place;
        filter.survey = otsu_survey;
        return filter;
    }();
    Step part(surveying);
    part.values = step.values;
    part.set("variant", step.variant);
    return {part};
}

std::optional<Part> needs(const Step& step, const ImageInfo& input, const Rect& wanted) {
    return finds_its_level(step) ? std::nullopt : same_place(step, input, wanted);
}

std::string unless_level_is_given(const Step& step, const ImageInfo& /*input*/) {
    return finds_its_level(step) ? "it is given no level with the method otsu" : "";
}

float lowest_white(double level, const ImageInfo& input) {
    if (input.depth() == Depth::f32) {
        const auto nearest = static_cast<float>(level);
        return nearest >= level ? nearest : std::nextafter(nearest, INFINITY);
    }
    // The product may round to either side of a whole level; the quotient decides.
    const double nearest = std::round(level * input.full_scale());
    return static_cast<float>(nearest / input.full_scale() >= level ? nearest : nearest + 1);
}

}  // namespace

Cut cut_at(double level, const ImageInfo& input) {
    return {{{}, input.depth() != Depth::f32}, lowest_white(level, input), input.full_scale()};
}

bool finds_its_level(const Step& step) { return step.text("method") == "otsu"; }

double level_for(const Job& job, const std::function<ImageView(const ImageView&)>& on_host) {
    if (!finds_its_level(job.step)) return job.step.number("level");
    return job.others.empty() ? otsu_level(on_host(job.input)) : *on_host(job.others[0]).row<float>(0);
}

Filter declare() {
    return {
        .id = "threshold",
        .label = "Threshold",
        .help = "Makes each pixel white if its brightness reaches the level, and black otherwise.",
        .group = Group::color,
        .keywords = "binary binarize segment otsu",
        .parameters = {level_parameter("level", "Level",
                                       "The least brightness that turns white, as a fraction of full scale.", 0.5),
                       choice_parameter("method", "Method",
                                        "level takes the level above. otsu finds one for each picture, which best "
                                        "parts its dark pixels from its bright ones.",
                                        {"level", "otsu"})},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "Rows on all threads, a vector of samples at a time."),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "Wide, coalesced loads and stores of several pixels a thread."),
            },
        .output = output,
        .wants = [](const Step& /*step*/,
                    const ImageInfo& input) { return input.is_gray() ? Wants::own_colors : Wants::luma; },
        .parts = parts,
        .formula = formula,
        .needs = needs,
        .for_users = {.refusal = unless_level_is_given},
    };
}

}  // namespace warpshop::filters::threshold
