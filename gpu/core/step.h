#pragma once

#include "gpu/core/parameter.h"

namespace warpshop {

struct Filter;

inline constexpr size_t max_steps = 1000;

/// A filter with a value for each of its parameters.
struct Step {
    /// With every default.
    explicit Step(const Filter& declaration);

    const Filter* filter;
    /// In the order of the filter's parameters.
    std::vector<Value> values;
    bool enabled = true;
    std::string variant = "auto";
    /// The launch shape of a textbook variant; 0 leaves the choice to it.
    int threads = 0;
    int blocks = 0;

    const Value& value(std::string_view id) const;
    double number(std::string_view id) const;
    int integer(std::string_view id) const;
    const std::string& text(std::string_view id) const;
    int choice_index(std::string_view id) const;
    /// For an enum that lists the choices in their declared order.
    template <class Enum>
    Enum choice(std::string_view id) const {
        return static_cast<Enum>(choice_index(id));
    }

    /// Sets a parameter, `variant`, `threads` or `blocks`. Throws UsageError, naming filter, parameter and cause.
    void set(std::string_view id, const Value& new_value);

    friend bool operator==(const Step&, const Step&) = default;
};

/// Reads `box` or `box:radius=14,variant=rolling`. Throws UsageError.
Step parse_step(std::string_view text);
/// The inverse of parse_step, leaving out defaults.
std::string format_step(const Step& step);

}  // namespace warpshop
