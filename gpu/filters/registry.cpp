#include "gpu/filters/registry.h"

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

}  // namespace

const std::vector<Filter>& all_filters() {
    static const std::vector<Filter> declared{
#define WARPSHOP_FILTER(id) with_default_sources(filters::id::declare()),
#include "gpu/filters/list.inc"
#undef WARPSHOP_FILTER
    };
    return declared;
}

const Filter& find_filter(std::string_view id) {
    for (const Filter& filter : all_filters()) {
        if (filter.id == id) return filter;
    }
    std::vector<std::string> known;
    for (const Filter& filter : all_filters()) known.push_back(filter.id);
    throw UsageError("unknown filter " + in_quotes(id) + "; the filters are " + comma_list(known));
}

Step parse_step(std::string_view text) {
    const size_t colon = text.find(':');
    Step step(find_filter(trimmed(text.substr(0, colon))));
    if (colon != std::string_view::npos) read_settings(step, text.substr(colon + 1));
    return step;
}

}  // namespace warpshop
