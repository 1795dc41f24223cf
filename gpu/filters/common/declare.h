#pragma once

#include "gpu/core/filter.h"

/// Short forms for the parts of a filter's declaration.
namespace warpshop::filters {

using Run = void (*)(const Job&);
using Refusal = std::string (*)(const Step&, const ImageInfo&);
using ToleranceRule = Tolerance (*)(const Step&, const ImageInfo&);

struct Range {
    double default_value;
    double min;
    double max;
};

Parameter real_parameter(const char* id, const char* label, const char* help, Range range, const char* unit = "");
Parameter integer_parameter(const char* id, const char* label, const char* help, Range range, const char* unit = "");
/// A stored value as a fraction of full scale, which a float picture's may lie far beyond.
Parameter level_parameter(const char* id, const char* label, const char* help, double default_value);
/// The first choice is the default.
Parameter choice_parameter(const char* id, const char* label, const char* help,
                           std::initializer_list<const char*> choices);

/// For a filter that covers.
Parameter brush_parameter();

/// With no `source`, a CPU variant is read in ID/ID.cpp and a CUDA variant in ID/VARIANT.cu.
Variant reference_variant(Run run);
Variant cpu_variant(Run run, const char* help, const char* source = "");
Variant tuned_variant(Run run, const char* help, const char* source = "");

struct Textbook {
    /// The kernel loops, so any number of blocks covers the picture.
    bool takes_blocks = false;
    const char* source = "";
    Refusal refusal = nullptr;
    ToleranceRule tolerance = nullptr;
};
Variant textbook_variant(const char* id, Run run, const char* help, const Textbook& options = {});
Variant chunked_variant(Run run);
Variant grid_stride_variant(Run run);

std::string unless_opaque_8_bit(const Step& step, const ImageInfo& input);
/// Also refuses a single row or column.
std::string unless_opaque_8_bit_area(const Step& step, const ImageInfo& input);
Variant npp_variant(Run run, const char* help, ToleranceRule tolerance, Refusal refusal = unless_opaque_8_bit);

Tolerance exact(const Step& step, const ImageInfo& input);
Tolerance one_level(const Step& step, const ImageInfo& input);
Tolerance two_levels(const Step& step, const ImageInfo& input);
/// A small channel beside large ones gets their errors, which the tone curve then stretches.
Tolerance through_oklab(const Step& step, const ImageInfo& input);
Tolerance other_formula(const Step& step, const ImageInfo& input);

/// What a filter needs that reads no neighbours.
std::optional<Part> same_place(const Step& step, const ImageInfo& input, const Rect& wanted);
/// What one needs that only moves pixels.
std::optional<Part> moved_place(const Step& step, const ImageInfo& input, const Rect& wanted);
/// For one that reads no farther than `margin`: it filters a larger part as if that were the picture.
Part with_margin(const Rect& wanted, int margin, const ImageInfo& input);
/// The same with its parameter `radius`.
std::optional<Part> within_radius(const Step& step, const ImageInfo& input, const Rect& wanted);

/// One that users never name, as for a part of a step.
Filter helper_filter(const char* id, Run on_cpu, Run on_gpu);
/// The filter of a FilterSurvey's step.
Filter survey_filter(Run on_cpu, Run on_gpu, ImageInfo (*output)(const Step&, const ImageInfo& samples));

ImageInfo as_rgba(ImageInfo info);
/// Gray cannot hold alpha, so a picture with alpha stays RGBA.
ImageInfo as_gray_if_opaque(ImageInfo info);

}  // namespace warpshop::filters
