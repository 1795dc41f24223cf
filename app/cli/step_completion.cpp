#include <algorithm>

#include "app/cli/filter_listing.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

/// Each `NAME=`, or once the name is typed each `NAME=CHOICE`.
std::vector<std::string> settings(const Filter& filter, bool name_is_typed) {
    std::vector<std::string> found;
    const auto offer = [&](const std::string& name, const std::vector<std::string>& choices) {
        const std::string start = name + "=";
        if (!name_is_typed) {
            found.push_back(start);
            return;
        }
        for (const std::string& choice : choices) found.push_back(start + choice);
    };
    for (const Parameter& parameter : filter.parameters) offer(parameter.id, parameter.choices);
    for (const Parameter& setting : settings_of(filter)) offer(setting.id, setting.choices);
    std::vector<std::string> variants{"auto"};
    for (const Variant& variant : filter.variants) variants.push_back(variant.id);
    offer("variant", variants);
    if (std::ranges::any_of(filter.variants, &Variant::takes_threads)) offer("threads", {});
    if (std::ranges::any_of(filter.variants, &Variant::takes_blocks)) offer("blocks", {});
    return found;
}

}  // namespace

std::vector<std::string> step_completions(std::string_view typed) {
    const size_t colon = typed.find(':');
    const std::string done(typed.substr(0, typed.find_last_of(":,") + 1));
    std::vector<std::string> found;
    for (const FilterPointer& known : current_catalogue()) {
        const Filter& filter = *known;
        if (colon == std::string_view::npos) {
            found.push_back(filter.id);
        } else if (filter.id == typed.substr(0, colon)) {
            for (const std::string& setting :
                 settings(filter, typed.find('=', done.size()) != std::string_view::npos)) {
                if (done.find(setting) == std::string::npos) found.push_back(done + setting);
            }
        }
    }
    std::erase_if(found, [&](const std::string& step) { return !step.starts_with(typed); });
    return found;
}

}  // namespace warpshop
