#include "gpu/bench/verdict.h"

#include <algorithm>

namespace warpshop {
namespace {

Verdict judge_ranked(std::vector<const Measurement*> checked) {
    std::erase_if(checked, [](const Measurement* entry) { return entry->status != CheckStatus::ok; });
    if (checked.empty()) return {};
    const Measurement* fastest = checked.front();
    if (checked.size() == 1) return {.fastest = fastest};
    const auto close = std::find_if(checked.begin() + 1, checked.end(), [&](const Measurement* other) {
        return !clearly_faster(fastest->time, other->time);
    });
    const bool is_clear = close == checked.end();
    return {.fastest = fastest, .runner_up = is_clear ? checked[1] : *close, .is_clear = is_clear};
}

}  // namespace

std::vector<const Measurement*> ranking(const Race& race, CacheState cache) {
    std::vector<const Measurement*> ranked;
    for (const Measurement& measurement : race.measurements) {
        if (measurement.cache == cache) ranked.push_back(&measurement);
    }
    const auto rank = [](const Measurement* entry) {
        return std::pair(entry->status == CheckStatus::wrong, entry->time.median);
    };
    std::sort(ranked.begin(), ranked.end(), [&](auto* first, auto* second) { return rank(first) < rank(second); });
    return ranked;
}

Verdict judge(const Race& race, CacheState cache) { return judge_ranked(ranking(race, cache)); }

Verdict judge_setups(const std::vector<const Race*>& races, CacheState cache, const std::string& variant) {
    std::vector<const Measurement*> setups;
    for (const Race* race : races) {
        std::ranges::copy_if(ranking(*race, cache), std::back_inserter(setups),
                             [&](const Measurement* entry) { return entry->step.variant == variant; });
    }
    std::ranges::sort(setups, {}, [](const Measurement* entry) { return entry->time.median; });
    return judge_ranked(setups);
}

}  // namespace warpshop
