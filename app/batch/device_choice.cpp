#include "app/batch/device_choice.h"

#include <charconv>

#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {

DeviceChoice parse_device_choice(std::string_view text) {
    if (text == "auto") return {};
    if (text == "cpu") return {.kind = DeviceChoice::Kind::cpu};
    DeviceChoice choice{.kind = DeviceChoice::Kind::cuda};
    if (text == "cuda") return choice;
    if (constexpr std::string_view prefix = "cuda:"; text.starts_with(prefix)) {
        const char* last = text.data() + text.size();
        const auto [end, error] = std::from_chars(text.data() + prefix.size(), last, choice.index);
        if (error == std::errc() && end == last && choice.index >= 0) return choice;
    }
    throw UsageError("the device must be auto, cpu, cuda or cuda:N, not " + in_quotes(text));
}

}  // namespace warpshop
