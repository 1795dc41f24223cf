#include "gpu/filters/fusion/program.h"

#include "gpu/filters/exposure/point.h"

#include <algorithm>

namespace warpshop::filters::fusion {
namespace {

AnyFormula formula_of(const Stage& stage) {
    if (stage.step) return stage.step->filter->formula(*stage.step, stage.input).any;
    const Colors& from = stage.input.colors;
    const Colors& to = stage.output.colors;
    if (from.primaries != to.primaries) return Rematrix{{from.primaries, to.primaries}};
    if (from.gamma != to.gamma) return exposure::Tone{1, 1, 1, from.gamma, to.gamma};
    return Linear::between(stage.input, stage.output);
}

bool is_tone(const Operation& operation) {
    return std::visit([]<class Formula>(const Formula&) { return IsTone<Formula>; }, operation.formula);
}

bool mixes_channels(const Operation& operation) {
    return std::visit([]<class Formula>(const Formula&) { return !IsPerChannel<Formula>; }, operation.formula);
}

/// A GPU's table of 16-bit levels holds no floats. It is also the only place for a tone of such levels, which a kernel
/// works out in floats; the others are worked out on the host, in doubles.
bool fits_gpu_table(const Operation& operation, float table_scale) {
    const bool is_of_words = table_scale == WordLevel::full;
    if (is_tone(operation) && (operation.scales.input == WordLevel::full) != is_of_words) return false;
    return !is_of_words || operation.scales.output != 1;
}

}  // namespace

Program compile(const Stages& stages, Processor processor) {
    Program program;
    std::vector<Operation> operations;
    for (const Stage& stage : stages) {
        const Scales scales{stage.input.full_scale(), stage.output.full_scale(), stage.input.is_gray(),
                            stage.output.is_gray()};
        operations.push_back({formula_of(stage), scales});
        if (stage.input.has_alpha && scales.input != scales.output) {
            program.alpha.push_back({Linear::between(stage.input, stage.output), scales});
        }
    }

    for (auto first = operations.begin(); first != operations.end();) {
        const float full = first->scales.input;
        const auto end = std::find_if(first, operations.end(), [&](const Operation& operation) {
            return mixes_channels(operation) || (processor == Processor::cuda && !fits_gpu_table(operation, full));
        });
        const bool tabulates = full != 1 && std::any_of(first, end, is_tone);
        const auto next = tabulates ? end : first + 1;
        program.colors.push_back({{first, next}, tabulates ? static_cast<int>(full) + 1 : 0});
        first = next;
    }
    return program;
}

bool stays_gray(const Stages& stages) {
    return std::ranges::all_of(stages,
                               [](const Stage& stage) { return stage.input.is_gray() && stage.output.is_gray(); });
}

float table_entry(const Segment& segment, int channel, int level) {
    auto value = static_cast<float>(level);
    for (const Operation& operation : segment.operations) {
        const auto map = [&]<class Formula>(const Formula& formula) {
            if constexpr (IsPerChannel<Formula>) value = map_level<double>(formula, operation.scales, channel, value);
        };
        std::visit(map, operation.formula);
        value = rounded_level(value, operation.scales.output);
    }
    return value;
}

}  // namespace warpshop::filters::fusion
