#include "gpu/bench/trials.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "gpu/core/error.h"
#include "gpu/core/pixel.h"
#include "gpu/core/text.h"
#include "gpu/engine/level.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {
namespace {

using TrialSize = std::array<int, 2>;
constexpr TrialSize plain_size{131, 67};
constexpr TrialSize watched_size{67, 43};
constexpr TrialSize wide_size{1031, 3};
constexpr TrialSize tall_size{5, 259};
constexpr std::array<TrialSize, 5> awkward_sizes{plain_size, wide_size, tall_size, {33, 9}, {1, 1}};

constexpr size_t most_combinations = 64;
constexpr int seeded_values = 12;
constexpr uint64_t most_trial_pixels = 1'000'000;

/// The same on every machine, which the standard's distributions are not.
class Draws {
public:
    explicit Draws(uint32_t seed) : bits_(seed) {}
    double fraction() { return static_cast<double>(bits_()) / 0x1p32; }
    size_t below(size_t count) { return bits_() % count; }

private:
    std::mt19937 bits_;
};

/// An index into each of several lists: every combination, or else `most` that hold every index.
std::vector<std::vector<size_t>> combinations(const std::vector<size_t>& sizes, size_t most) {
    size_t count = 1;
    size_t longest = 0;
    for (const size_t size : sizes) {
        count = std::min(count * size, most + 1);
        longest = std::max(longest, size);
    }
    Draws draws(1);
    std::vector<std::vector<size_t>> all(count <= most ? count : std::max(most, longest));
    for (size_t number = 0; number < all.size(); ++number) {
        size_t rest = number;
        for (const size_t size : sizes) {
            all[number].push_back(count <= most ? rest % size : number < longest ? number % size : draws.below(size));
            rest /= size;
        }
    }
    return all;
}

/// Rising. Half of the seeded ones lie near the low end, where a long slider's everyday values are.
std::vector<Value> numbers_between(const Parameter& parameter, double low, double high) {
    const bool is_whole = parameter.type == ParameterType::integer;
    std::set<double> numbers{low, high, std::clamp(std::get<double>(parameter.default_value), low, high)};
    if (is_whole) {
        const int first_few = high - low <= most_combinations ? static_cast<int>(high - low) : 8;
        for (int above = 1; above <= first_few; ++above) numbers.insert(low + above);
        numbers.insert(std::max(low, high - 1));
    }
    Draws draws(2);
    for (int drawn = 0; drawn < seeded_values; ++drawn) {
        const double above =
            drawn % 2 == 0 ? (high - low) * draws.fraction() : std::pow(high - low + 1, draws.fraction()) - 1;
        numbers.insert(
            std::clamp(is_whole ? std::round(low + above) : std::round((low + above) * 1e3) / 1e3, low, high));
    }
    return {numbers.begin(), numbers.end()};
}

std::vector<Value> values_to_try(const Step& step, const Parameter& parameter) {
    const auto& only = find_variant(*step.filter, step.variant).only;
    if (const auto found = only.find(parameter.id); found != only.end()) {
        const std::vector<Value>& values = found->second.values;
        if (!found->second.is_range()) return values;
        const double low = std::get<double>(values[0]);
        return numbers_between(parameter, low, std::max(low, std::get<double>(values[1])));
    }
    if (parameter.is_level) return numbers_between(parameter, 0, 1);
    if (parameter.is_number()) return numbers_between(parameter, parameter.min, parameter.max);
    if (parameter.type == ParameterType::choice) return {parameter.choices.begin(), parameter.choices.end()};
    if (parameter.type == ParameterType::color) return {"#000000", "#c8327b", "#ffffff"};
    if (parameter.type == ParameterType::points) return {parameter.default_value, "0/0.1 0.3/0.8 0.6/0.2 1/0.9"};
    return {step.value(parameter.id)};
}

/// All that a header declares, and the trials that have been made of it.
class TrialMaker {
public:
    TrialMaker(const Step& step, const ImageInfo& input)
        : usual_(with_variant(Step(step.filter), step.variant)),
          input_(input),
          tunings_(all_tunings(find_variant(*step.filter, step.variant), most_combinations)) {
        for (const Parameter& parameter : step.filter->parameters) {
            values_.push_back(values_to_try(step, parameter));
            if (values_.back().size() == 1) usual_.set(parameter.id, values_.back().front());
        }
        usual_.capture = step.capture;
        usual_ = within_limits(usual_);
    }

    const Step& usual() const { return usual_; }
    const std::vector<Tuning>& tunings() const { return tunings_; }
    const std::vector<Value>& values(size_t parameter) const { return values_[parameter]; }

    /// With every number at its low end, or at its high end.
    Step end(bool is_high) const {
        return with_numbers(usual_, [is_high](const auto& values) { return is_high ? values.back() : values.front(); });
    }

    Step drawn() {
        Step step = usual_;
        for (size_t index = 0; index < values_.size(); ++index)
            step.set(step.filter->parameters[index].id, values_[index][draws_.below(values_[index].size())]);
        step.tuning = tunings_[draws_.below(tunings_.size())];
        return step;
    }

    /// With alpha too, unless the variant refuses that.
    void add(const Step& step, TrialSize size, Pattern pattern = Pattern::noise) {
        for (const bool has_alpha : {false, true}) {
            ImageInfo info = with_size(input_, size[0], size[1]);
            info.has_alpha = has_alpha;
            if (!(has_alpha && info.is_gray()) && can_run(step, info)) trials_.push_back({step, info, pattern});
        }
    }
    std::vector<Trial> take() { return std::move(trials_); }

    static bool can_run(const Step& step, const ImageInfo& info) {
        try {
            output_info(step, info, most_trial_pixels);
            choose_variant(step, info, Processor::cuda);
        } catch (const UsageError&) {
            return false;
        }
        return true;
    }

private:
    Step with_numbers(Step step, const std::function<Value(const std::vector<Value>&)>& choose) const {
        for (size_t index = 0; index < values_.size(); ++index) {
            const Parameter& parameter = step.filter->parameters[index];
            if (parameter.is_number()) step.set(parameter.id, choose(values_[index]));
        }
        return step;
    }

    Step usual_;
    ImageInfo input_;
    std::vector<Tuning> tunings_;
    std::vector<std::vector<Value>> values_;
    Draws draws_{3};
    std::vector<Trial> trials_;
};

Step tuned(Step step, const Tuning& tuning) {
    step.tuning = tuning;
    return step;
}

void add_choices(TrialMaker& maker) {
    const std::vector<Parameter>& parameters = maker.usual().filter->parameters;
    std::vector<size_t> sizes;
    sizes.reserve(parameters.size());
    for (size_t index = 0; index < parameters.size(); ++index)
        sizes.push_back(parameters[index].is_number() ? 1 : maker.values(index).size());
    for (const std::vector<size_t>& chosen : combinations(sizes, most_combinations)) {
        for (Step step : {maker.usual(), maker.drawn()}) {
            for (size_t index = 0; index < parameters.size(); ++index) {
                if (!parameters[index].is_number()) step.set(parameters[index].id, maker.values(index)[chosen[index]]);
            }
            maker.add(step, plain_size);
        }
    }
}

std::string describe_values(const std::string& id, const std::set<double>& numbers) {
    return id + ' ' + format_value(*numbers.begin()) + " to " + format_value(*numbers.rbegin()) + " (" +
           std::to_string(numbers.size()) + " values)";
}

}  // namespace

Image Trial::picture() const {
    Image image = make_noise(input, 1);
    if (pattern == Pattern::noise) return image;
    visit_kind(input, [&]<class K>(K) {
        using Sample = typename K::Sample;
        constexpr auto white = static_cast<Sample>(full_scale<Sample>);
        for (auto& pixel : std::span(image.view().row<typename K::Pixel>(0), input.pixels())) {
            for (Sample& sample : std::span(pixel.c, K::planes)) {
                const bool is_white = pattern == Pattern::white || sample > white / 2;
                sample = pattern == Pattern::dark ? static_cast<Sample>(sample / 64) : is_white ? white : Sample{0};
            }
        }
    });
    return image;
}

std::string Trial::description() const {
    constexpr std::array names{"noise", "a white picture", "black and white noise", "dark noise"};
    Step plain = step;
    plain.variant = "auto";
    return "as " + format_step(plain) + ", on " + names.at(static_cast<size_t>(pattern)) + " of " +
           std::to_string(input.width) + " x " + std::to_string(input.height) + " pixels" +
           (input.has_alpha ? " with alpha" : "");
}

std::vector<Tuning> all_tunings(const Variant& variant, size_t most) {
    std::vector<size_t> sizes;
    sizes.reserve(variant.constants.size());
    for (const TuneConstant& constant : variant.constants) sizes.push_back(constant.values.size());
    std::vector<Tuning> tunings;
    for (const std::vector<size_t>& chosen : combinations(sizes, most)) {
        Tuning& tuning = tunings.emplace_back();
        for (size_t index = 0; index < chosen.size(); ++index)
            tuning[variant.constants[index].id] = variant.constants[index].values[chosen[index]];
    }
    return tunings;
}

std::vector<Trial> size_trials(const Step& step, const ImageInfo& input) {
    std::vector<Trial> trials;
    for (const auto& [width, height] : awkward_sizes) {
        Trial trial{step, with_size(input, width, height)};
        const double factor = std::min({1.0, 1.0 * width / input.width, 1.0 * height / input.height});
        trial.step.values = step_for_patch(step, factor).values;
        if (TrialMaker::can_run(trial.step, trial.input)) trials.push_back(std::move(trial));
    }
    return trials;
}

std::vector<Trial> watched_trials(const Step& step, const ImageInfo& input) {
    TrialMaker maker(step, input);
    for (const TrialSize size : {watched_size, wide_size, tall_size}) maker.add(maker.usual(), size);
    maker.add(maker.end(false), watched_size);
    for (const Tuning& tuning : maker.tunings()) {
        if (tuning != maker.tunings().front()) maker.add(tuned(maker.usual(), tuning), watched_size);
        maker.add(tuned(maker.end(true), tuning), watched_size);
    }
    // So that each block goes round its loop.
    Step few_blocks = maker.usual();
    few_blocks.blocks = 2;
    maker.add(few_blocks, plain_size);
    return maker.take();
}

std::vector<Trial> value_trials(const Step& step, const ImageInfo& input) {
    TrialMaker maker(step, input);
    const std::array corners{maker.usual(), maker.end(false), maker.end(true)};
    for (size_t index = 0; index < step.values.size(); ++index) {
        const Parameter& parameter = step.filter->parameters[index];
        if (!parameter.is_number() || maker.values(index).size() == 1) continue;
        for (const Value& value : maker.values(index)) {
            for (Step varied : {maker.usual(), maker.drawn()}) {
                varied.set(parameter.id, value);
                maker.add(varied, plain_size);
            }
        }
    }
    add_choices(maker);
    for (const Step& corner : corners) {
        for (const Tuning& tuning : maker.tunings()) maker.add(tuned(corner, tuning), plain_size);
        for (const TrialSize size : awkward_sizes) maker.add(corner, size);
        for (const Pattern pattern : {Pattern::white, Pattern::black_and_white, Pattern::dark})
            maker.add(corner, plain_size, pattern);
    }
    return maker.take();
}

std::string describe_coverage(const std::vector<Trial>& trials) {
    std::map<std::string, std::set<double>> numbers;
    std::map<std::string, std::set<std::string>> others;
    for (const Trial& trial : trials) {
        for (const Parameter& parameter : trial.step.filter->parameters) {
            if (parameter.is_number()) numbers[parameter.id].insert(trial.step.number(parameter.id));
            if (!parameter.is_number()) others[parameter.id].insert(format_value(trial.step.value(parameter.id)));
        }
        for (const auto& [id, value] : trial.step.tuning) numbers[id].insert(value);
    }
    std::vector<std::string> parts;
    for (const auto& [id, values] : numbers) {
        if (values.size() > 1) parts.push_back(describe_values(id, values));
    }
    for (const auto& [id, values] : others) {
        if (values.size() > 1) parts.push_back(id + " (" + std::to_string(values.size()) + " values)");
    }
    if (std::ranges::any_of(trials, [](const Trial& trial) { return trial.input.has_alpha; }))
        parts.emplace_back("alpha");
    return comma_list(parts);
}

}  // namespace warpshop
