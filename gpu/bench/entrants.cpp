#include "gpu/bench/entrants.h"

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {
namespace {

/// Without the filter and variant, which the list of skipped variants names already.
std::string cause_of(const Error& refusal) {
    constexpr std::string_view lead = "refuses this step: ";
    const std::string message = refusal.what();
    const size_t start = message.find(lead);
    return start == std::string::npos ? message : message.substr(start + lead.size());
}

/// A launch shape that no entrant takes would be dropped without a word.
void require_shape_taken(const Step& step, const std::vector<Entrant>& entrants) {
    for (const auto& [name, shape] : {std::pair("threads", &Step::threads), std::pair("blocks", &Step::blocks)}) {
        const auto keeps = [&step, member = shape](const Entrant& entrant) {
            return entrant.step.*member == step.*member;
        };
        if (std::none_of(entrants.begin(), entrants.end(), keeps)) {
            throw UsageError(step.filter->id + ": none of the chosen variants takes " + name);
        }
    }
}

}  // namespace

std::vector<std::string> named_variants(const Backend& backend, const Step& step, const RaceOptions& options) {
    std::vector<std::string> ids = options.variants;
    if (ids.empty()) {
        for (const Variant& variant : step.filter->variants) ids.push_back(variant.id);
    }
    std::replace(ids.begin(), ids.end(), std::string("auto"), fastest_variant(*step.filter, backend.processor()).id);
    return ids;
}

std::vector<Entrant> choose_entrants(const Backend& backend, const ImageInfo& input, const Step& step,
                                     const RaceOptions& options, std::vector<SkippedVariant>& skipped) {
    const bool races_all = options.variants.empty();
    std::vector<Entrant> entrants;
    for (const std::string& id : named_variants(backend, step, options)) {
        const Step own = with_variant(step, id);
        const std::string unavailable = unavailable_reason(find_variant(*step.filter, id), backend.processor());
        if (races_all && !unavailable.empty()) {
            skipped.push_back({id, unavailable});
            continue;
        }
        try {
            const Variant& variant = choose_variant(own, input, backend.processor());
            const bool is_tuned = !variant.constants.empty() && !options.tunings.empty();
            for (const Tuning& tuning : is_tuned ? options.tunings : std::vector{own.tuning})
                entrants.emplace_back(Entrant{&variant, own}).step.tuning = tuning;
        } catch (const UsageError& refusal) {
            if (!races_all && !options.skip_refusals) throw;
            skipped.push_back({id, cause_of(refusal)});
        }
    }
    if (!races_all && !options.skip_refusals) require_shape_taken(step, entrants);
    return entrants;
}

}  // namespace warpshop
