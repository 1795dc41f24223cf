#include "gpu/filters/common/declare.h"

namespace warpshop::filters {

Parameter real_parameter(const char* id, const char* label, const char* help, Range range, const char* unit) {
    return {id, label, help, ParameterType::real, range.default_value, range.min, range.max, {}, unit};
}

Parameter integer_parameter(const char* id, const char* label, const char* help, Range range, const char* unit) {
    return {id, label, help, ParameterType::integer, range.default_value, range.min, range.max, {}, unit};
}

Parameter level_parameter(const char* id, const char* label, const char* help, double default_value) {
    Parameter parameter = real_parameter(id, label, help, {default_value, -1e9, 1e9});
    parameter.is_level = true;
    return parameter;
}

Parameter choice_parameter(const char* id, const char* label, const char* help,
                           std::initializer_list<const char*> choices) {
    return {id,
            label,
            help,
            ParameterType::choice,
            std::string(*choices.begin()),
            0,
            0,
            std::vector<std::string>(choices.begin(), choices.end())};
}

Parameter brush_parameter() {
    return choice_parameter("brush", "Brush",
                            "A solid brush covers all that it touches. A soft one keeps its hardness, flow and "
                            "pressure, and what lies under it can be brought back.",
                            {"solid", "soft"});
}

Variant reference_variant(Run run) {
    return {"reference", "The formula written plainly, in double precision: slow, and the judge of the others.",
            Role::reference, run};
}

Variant cpu_variant(Run run, const char* help, const char* source) { return {"cpu", help, Role::cpu, run, source}; }

Variant tuned_variant(Run run, const char* help, const char* source) {
    return {"tuned", help, Role::tuned, run, source};
}

Variant textbook_variant(const char* id, Run run, const char* help, const Textbook& options) {
    return {.id = id,
            .help = help,
            .role = Role::textbook,
            .run = run,
            .source = options.source,
            .refusal = options.refusal,
            .tolerance = options.tolerance,
            .takes_threads = true,
            .takes_blocks = options.takes_blocks};
}

Variant chunked_variant(Run run) {
    return textbook_variant("chunked", run,
                            "Each thread works through a rectangle of its own, so neighbouring threads touch distant "
                            "memory and no access is coalesced.",
                            {.takes_blocks = true, .source = "common/textbook.cuh"});
}

Variant grid_stride_variant(Run run) {
    return textbook_variant("grid-stride", run,
                            "Neighbouring threads take neighbouring pixels, and the whole grid strides on until the "
                            "picture ends, so every access is coalesced.",
                            {.takes_blocks = true, .source = "common/textbook.cuh"});
}

std::string unless_opaque_8_bit(const Step& /*step*/, const ImageInfo& input) {
    return input.depth() == Depth::u8 && !input.has_alpha ? "" : "it takes only opaque 8-bit pictures";
}

std::string unless_opaque_8_bit_area(const Step& step, const ImageInfo& input) {
    return input.width < 2 || input.height < 2 ? "it takes no picture of a single row or column"
                                               : unless_opaque_8_bit(step, input);
}

Variant npp_variant(Run run, const char* help, ToleranceRule tolerance, Refusal refusal) {
    return {"npp", help, Role::peer, run, {}, refusal, tolerance};
}

Tolerance exact(const Step& /*step*/, const ImageInfo& /*input*/) { return {}; }
Tolerance one_level(const Step& /*step*/, const ImageInfo& /*input*/) { return {.levels = 1}; }
Tolerance two_levels(const Step& /*step*/, const ImageInfo& /*input*/) { return {.levels = 2}; }
Tolerance through_oklab(const Step& /*step*/, const ImageInfo& input) {
    return {.levels = input.depth() == Depth::u16 ? 13 : 1, .of_floats = 2e-4};
}
Tolerance other_formula(const Step& /*step*/, const ImageInfo& /*input*/) { return {.other_formula = true}; }

std::optional<Part> same_place(const Step& /*step*/, const ImageInfo& /*input*/, const Rect& wanted) {
    return Part{wanted, wanted};
}

std::optional<Part> moved_place(const Step& step, const ImageInfo& input, const Rect& wanted) {
    return Part{step.filter->warp(step, input).bounds_of(wanted), wanted};
}

Part with_margin(const Rect& wanted, int margin, const ImageInfo& input) {
    const Rect both = wanted.grown(margin).within(input).aligned(column_alignment);
    return {both, both};
}

std::optional<Part> within_radius(const Step& step, const ImageInfo& input, const Rect& wanted) {
    return with_margin(wanted, step.integer("radius"), input);
}

Filter helper_filter(const char* id, Run on_cpu, Run on_gpu) {
    return {.id = id, .label = {}, .help = {}, .variants = {cpu_variant(on_cpu, ""), tuned_variant(on_gpu, "")}};
}

Filter survey_filter(Run on_cpu, Run on_gpu, ImageInfo (*output)(const Step&, const ImageInfo& samples)) {
    Filter filter = helper_filter("survey", on_cpu, on_gpu);
    filter.output = output;
    return filter;
}

ImageInfo as_rgba(ImageInfo info) {
    info.format = rgba_format(info.depth());
    return info;
}

ImageInfo as_gray_if_opaque(ImageInfo info) {
    if (!info.has_alpha) info.format = gray_format(info.depth());
    return info;
}

}  // namespace warpshop::filters
