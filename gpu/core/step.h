#pragma once

#include <map>
#include <memory>

#include "gpu/core/mask.h"
#include "gpu/core/parameter.h"
#include "gpu/core/serial.h"

namespace warpshop {

struct Capture;
struct Filter;
struct Sensor;
using FilterPointer = std::shared_ptr<const Filter>;

enum class BlendMode { normal, multiply, screen, overlay, soft_light, darken, lighten, difference, color, luminosity };
enum class Light { stored, linear };
/// With `stored`, a step takes the picture's primaries for sRGB's, and converts nothing.
enum class ColorSpace { managed, stored };

/// What a step has beside its filter's parameters.
const std::vector<Parameter>& all_settings();
/// Those that the steps of this filter take.
std::vector<Parameter> settings_of(const Filter& filter);

bool takes_mask(const Filter& filter);

/// Tells a step from its like, through every edit. It is no part of what a step does, so all ids compare as equal.
struct StepId {
    uint64_t number = next_serial();

    friend bool operator==(const StepId& /*one*/, const StepId& /*other*/) { return true; }
};

/// What the picture's file tells a step. It is no part of an edit, so it is never stored, and all compare as equal.
struct CaptureOfStep {
    std::shared_ptr<const Capture> facts = {};

    /// Null unless the picture is a RAW.
    const Sensor* sensor() const;
    friend bool operator==(const CaptureOfStep& /*one*/, const CaptureOfStep& /*other*/) { return true; }
};

/// The full scale of the picture that a step's levels were set on, or 0. All compare as equal, as fractions do.
struct LevelScale {
    double full = 0;

    friend bool operator==(const LevelScale& /*one*/, const LevelScale& /*other*/) { return true; }
};

/// Values of a user's variant's constants, by name.
using Tuning = std::map<std::string, int, std::less<>>;

inline constexpr std::string_view group_id = "group";

/// A filter with a value for each of its parameters.
struct Step {
    /// With every default.
    explicit Step(FilterPointer declaration);
    /// For a declaration that outlives the step, as a built-in one does.
    explicit Step(const Filter& declaration) : Step(FilterPointer(FilterPointer(), &declaration)) {}

    /// A user's filter gets a new declaration whenever its file changes, so that no step equals one of before.
    FilterPointer filter;
    /// In the order of the filter's parameters.
    std::vector<Value> values;
    bool enabled = true;
    std::string variant = "auto";
    /// The launch shape of a textbook variant; 0 leaves the choice to it.
    int threads = 0;
    int blocks = 0;
    /// Those constants of a user's variant that are not left at their defaults.
    Tuning tuning;
    double opacity = 1;
    BlendMode blend = BlendMode::normal;
    Light light = Light::stored;
    ColorSpace color_space = ColorSpace::managed;
    Mask mask;
    StepId identity;
    CaptureOfStep capture;
    LevelScale level_scale;
    /// Only a group has these two; see group.h.
    std::string name;
    std::vector<Step> members;

    bool is_group() const;
    /// Its name, or else its filter's label.
    const std::string& label() const;
    /// Whether the filter's result is mixed with the step's input.
    bool is_blended() const { return opacity != 1 || blend != BlendMode::normal || !mask.empty(); }
    /// Whether it is switched on, and keeps a part of the picture from those who get the result.
    bool hides() const;
    /// Whether it names places, so that it makes no sense on another picture.
    bool belongs_to_one_picture() const;
    /// The value of one of all_settings.
    Value setting(std::string_view id) const;
    /// What it takes a picture's colours for.
    Colors colors_of(const ImageInfo& picture) const;
    const Value& value(std::string_view id) const;
    template <class Type>
    const Type& get(std::string_view id) const {
        return std::get<Type>(value(id));
    }
    double number(std::string_view id) const;
    int integer(std::string_view id) const;
    const std::string& text(std::string_view id) const;
    int choice_index(std::string_view id) const;
    /// For an enum that lists the choices in their declared order.
    template <class Enum>
    Enum choice(std::string_view id) const {
        return static_cast<Enum>(choice_index(id));
    }

    /// Sets a parameter, a setting, `variant`, `threads`, `blocks` or a constant. Throws UsageError, naming filter,
    /// parameter and cause.
    void set(std::string_view id, const Value& new_value);
    /// Throws UsageError.
    void set_mask(Mask shapes);

    friend bool operator==(const Step&, const Step&) = default;
};

/// The filter alone: with no mask, no blending, and the stored light.
Step bare(const Step& step);
/// The step with another variant, or `auto`, and only as much of its launch shape and tuning as that takes.
Step with_variant(Step step, const std::string& variant);

/// Sets each of `radius=14,variant=rolling`. Throws UsageError.
void read_settings(Step& step, std::string_view text);
/// Its launch shape and constants, as `threads=64,HIGH=8`.
std::string format_setup(const Step& step);
/// As `box:radius=14`, leaving out defaults and the mask.
std::string format_step(const Step& step);

}  // namespace warpshop
