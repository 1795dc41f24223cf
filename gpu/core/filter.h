#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>

#include "gpu/core/step.h"
#include "gpu/core/warp.h"

#ifdef WARPSHOP_HAS_CUDA
#define WARPSHOP_KERNEL(function) function
#else
#define WARPSHOP_KERNEL(function) nullptr
#endif

namespace warpshop {

namespace cuda {
class Context;
}

class OwnCode;
struct PointFormula;
struct Watch;

/// A part of a result begins at a multiple of this many columns, as a whole picture's vectors do.
inline constexpr int column_alignment = 16;

/// The rectangles of its input and its output that one run reads and writes.
struct Part {
    Rect input;
    Rect output;

    friend bool operator==(const Part&, const Part&) = default;
};

/// The part of its whole input that a job is given.
struct InputPart {
    Rect place;
    ImageInfo whole;
};

/// One run of one variant. All views are on the variant's processor, and none overlaps the output.
struct Job {
    ImageView input;
    ImageView output;
    const Step& step;
    /// Null for variants on the CPU.
    cuda::Context* gpu = nullptr;
    /// CPU variants throw Cancelled soon after a stop is requested.
    std::stop_token stop = {};
    /// Further inputs: those of a blend, which have the same size, or a filter's survey.
    std::span<const ImageView> others = {};
    /// Where the output's top left corner lies in the whole result.
    int left = 0;
    int top = 0;
    /// The output holds wrong values on purpose, so that pixels which are never written show up.
    bool output_is_poisoned = false;
    /// Nothing for a run over the whole pictures.
    std::optional<InputPart> part = {};
    Watch* watch = nullptr;

    ImageInfo whole_input() const { return part ? part->whole : input.info; }
    Rect input_place() const { return part ? part->place : Rect::of(input.info); }
};

enum class Processor { cpu, cuda };

/// `reference` judges the others. `auto` is the `cpu` or the `tuned` one. A `peer` is NPP's.
enum class Role { reference, cpu, tuned, textbook, peer, user };

/// How closely a result must match `reference`.
struct Tolerance {
    /// On colour times alpha.
    int levels = 0;
    /// The same for floats, as a share of their range.
    double of_floats = 1e-5;
    /// Output pixels that may differ freely: near a tie of `nearest`, or at a border that NPP treats otherwise.
    std::function<bool(int x, int y)> exempt = {};
    /// The variant computes a related formula, so it agrees only on smooth pictures and is never checked or ranked.
    bool other_formula = false;
};

/// A constant that a user's kernel is compiled with.
struct TuneConstant {
    std::string id;
    /// The first is the default.
    std::vector<int> values;
};

/// The values of one parameter that a user's variant takes: those listed, or all between two numbers.
struct TakenValues {
    std::vector<Value> values;

    bool is_range() const { return values.size() == 2 && std::holds_alternative<double>(values[0]); }
    /// The value itself if it is taken.
    Value nearest(const Value& value) const;
};

struct Variant {
    std::string id;
    /// How it works and, for NPP, how its result differs.
    std::string help;
    Role role = Role::cpu;
    /// Null for a CUDA variant in a build without CUDA.
    std::function<void(const Job&)> run = nullptr;
    /// The file to read: relative to gpu/filters, or absolute if it is a user's.
    std::string source = {};
    /// Why it cannot take this step, or nothing.
    std::function<std::string(const Step&, const ImageInfo& input)> refusal = nullptr;
    /// Replaces the filter's tolerance.
    Tolerance (*tolerance)(const Step&, const ImageInfo& input) = nullptr;
    bool takes_threads = false;
    bool takes_blocks = false;
    std::vector<TuneConstant> constants = {};
    /// By parameter; it takes any value of the others.
    std::map<std::string, TakenValues> only = {};
    /// The version of a user's file that it runs.
    std::shared_ptr<const OwnCode> code = {};
    /// It only keeps the name of a user's variant that is not installed.
    bool is_missing = false;

    bool is_users() const { return source.starts_with('/'); }
    const TuneConstant* find_constant(std::string_view name) const;
    Processor processor() const {
        return role == Role::reference || role == Role::cpu ? Processor::cpu : Processor::cuda;
    }
};

/// Where the window lists a filter.
enum class Group { light, color, detail, retouch, geometry, marks, own };

/// How a filter can keep a part of a picture from those who get the result.
enum class Hiding {
    none,
    /// It does so under a mask.
    blurs,
    /// It takes a part out, once any of its values is set.
    removes,
    /// That is what it is for. Such a filter has the parameter `brush`.
    covers
};

/// What the plan turns a filter's input into. It turns the result back into the picture's own colours.
enum class Wants {
    own_colors,
    srgb,
    /// What `grayscale` makes of it.
    luma
};

/// What a filter must know of the whole picture to make a part of it.
struct FilterSurvey {
    /// The input's pixels at which these meet are its samples. Neither list ever falls.
    std::vector<int> columns;
    std::vector<int> rows;
    /// It turns the samples into the job's further input.
    Step step;
};

/// What a user's variant needs of a filter, beside its parameters.
struct ForUsersKernels {
    /// Why none can take this step, or nothing.
    std::string (*refusal)(const Step&, const ImageInfo& input) = nullptr;
    /// Further members of `Parameters`, in C++, and their values.
    const char* members = "";
    std::vector<std::byte> (*values)(const Step&, const ImageInfo& input) = nullptr;
};

/// Ways for `tuned` to work on another library's RGB array where it lies. Each gives the bytes that a copy would.
/// The pictures begin on 16 bytes, their rows have no padding, and the input's width is a multiple of 8.
struct ForArrays {
    /// For three samples a pixel. False, with nothing done, for a step or a depth that it has no kernel for.
    bool (*run_packed)(const Job&) = nullptr;
    /// Whether each plane may be taken as a gray picture.
    bool (*keeps_planes_apart)(const Step&, const ImageInfo& input) = nullptr;
};

struct Filter {
    std::string id;
    std::string label;
    std::string help;
    Group group = Group::own;
    /// It suits light that may pass white, and so goes before a `look`.
    bool takes_scene_light = false;
    /// A camera's file gets this step unasked. So it counts also when it is switched off.
    bool is_given = false;
    /// It takes fonts or codecs, which the engine alone lacks.
    bool needs_application = false;
    /// It is given its mask's weights, as its job's further input.
    bool fills_mask = false;
    /// Its `cpu` and `tuned` variants can store float colours at a lower depth, which saves a pass.
    bool can_round = false;
    /// Other words that people look for it by.
    std::string keywords = {};
    Hiding hiding = Hiding::none;
    std::vector<Parameter> parameters = {};
    std::vector<Variant> variants = {};
    /// Size and format of the result; null keeps the input's. Throws UsageError where the values do not fit together.
    ImageInfo (*output)(const Step&, const ImageInfo& input) = nullptr;
    /// For a filter that moves pixels: from a place in the result to the place in the input that it shows.
    Warp (*warp)(const Step&, const ImageInfo& input) = nullptr;
    /// Such a filter also mixes them.
    bool resamples = false;
    /// Null for the picture's own colours.
    Wants (*wants)(const Step&, const ImageInfo& input) = nullptr;
    /// Settles the values that follow the mask, whose largest shape is so many of the input's pixels across.
    void (*fit_to_mask)(Step&, double pixels) = nullptr;
    /// For a filter whose values name places on the source: makes them places on its own input, which lies so there.
    void (*place)(Step&, const ImageInfo& input, const MaskSpace&) = nullptr;
    /// The steps that the plan runs in its place, if it takes several passes or may take none. Its own variants run
    /// only where one of these is of this filter.
    std::vector<Step> (*parts)(const Step&, const ImageInfo& input) = nullptr;
    /// For a filter that reads no neighbours: what it does to a pixel, which lets it share a pass with others.
    PointFormula (*formula)(const Step&, const ImageInfo& input) = nullptr;
    /// What `cpu` and `tuned` read and write to give the wanted pixels the bytes that the whole result has. A formula
    /// needs none. Otherwise it is null, or gives nothing for every rectangle, where only the whole can be made.
    std::optional<Part> (*needs)(const Step&, const ImageInfo& input, const Rect& wanted) = nullptr;
    FilterSurvey (*survey)(const ImageInfo& input) = nullptr;
    /// Null for exact results.
    Tolerance (*tolerance)(const Step&, const ImageInfo& input) = nullptr;
    ForUsersKernels for_users = {};
    ForArrays for_arrays = {};
    /// It only keeps the step of a user's filter that is not installed, and refuses every picture.
    bool is_missing = false;

    bool is_users() const { return is_missing || variants.front().is_users(); }
    /// Of any of its variants; null if none has it.
    const TuneConstant* find_constant(std::string_view name) const;
};

/// Throws UsageError where the values do not fit together, or the result passes `max_pixels` or `longest_side`.
/// Whoever takes a job from the user checks it once against the user's limit.
ImageInfo output_info(const Step& step, const ImageInfo& input, uint64_t max_pixels = any_pixels);
std::optional<Part> part_of(const Step& step, const ImageInfo& input, const Rect& wanted);
/// For a size that may not fit an ImageInfo. Throws UsageError.
void check_sides(const Step& step, int64_t width, int64_t height);
Tolerance tolerance_of(const Step& step, const Variant& variant, const ImageInfo& input);
/// Throws UsageError, listing the variants there are.
const Variant& find_variant(const Filter& filter, std::string_view id);
/// The step with the nearest values that its variant takes.
Step within_limits(Step step);
/// What `auto` means there.
const Variant& fastest_variant(const Filter& filter, Processor processor);

}  // namespace warpshop
