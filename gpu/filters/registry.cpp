#include "gpu/filters/registry.h"

#include <mutex>

#include "gpu/core/error.h"
#include "gpu/core/text.h"

#define WARPSHOP_FILTER(id)           \
    namespace warpshop::filters::id { \
    Filter declare();                 \
    }
#include "gpu/filters/list.inc"
#undef WARPSHOP_FILTER

namespace warpshop {
namespace {

Filter with_default_sources(Filter filter) {
    for (Variant& variant : filter.variants) {
        if (!variant.source.empty()) continue;
        variant.source =
            filter.id + "/" + (variant.processor() == Processor::cpu ? filter.id + ".cpp" : variant.id + ".cu");
    }
    return filter;
}

struct CatalogueInUse {
    std::mutex mutex;
    Catalogue catalogue = built_in_catalogue();
};

CatalogueInUse& in_use() {
    static CatalogueInUse state;
    return state;
}

}  // namespace

const std::vector<Filter>& built_in_filters() {
    static const std::vector<Filter> declared{
#define WARPSHOP_FILTER(id) with_default_sources(filters::id::declare()),
#include "gpu/filters/list.inc"
#undef WARPSHOP_FILTER
    };
    return declared;
}

Catalogue built_in_catalogue() {
    Catalogue catalogue;
    for (const Filter& filter : built_in_filters()) catalogue.push_back(Step(filter).filter);
    return catalogue;
}

Catalogue current_catalogue() {
    const std::scoped_lock lock(in_use().mutex);
    return in_use().catalogue;
}

void install_catalogue(Catalogue catalogue) {
    const std::scoped_lock lock(in_use().mutex);
    in_use().catalogue = std::move(catalogue);
}

FilterPointer look_up_filter(std::string_view id) {
    for (const FilterPointer& filter : current_catalogue()) {
        if (filter->id == id) return filter;
    }
    return nullptr;
}

FilterPointer find_filter(std::string_view id) {
    if (FilterPointer filter = look_up_filter(id)) return filter;
    std::vector<std::string> known;
    for (const FilterPointer& filter : current_catalogue()) known.push_back(filter->id);
    throw UsageError("unknown filter " + in_quotes(id) + "; the filters are " + comma_list(known));
}

Step parse_step(std::string_view text) {
    const size_t colon = text.find(':');
    Step step(find_filter(trimmed(text.substr(0, colon))));
    if (colon != std::string_view::npos) read_settings(step, text.substr(colon + 1));
    return step;
}

}  // namespace warpshop
