#pragma once

#include <gtest/gtest.h>

#include "gpu/core/compare.h"
#include "gpu/engine/engine.h"
#include "gpu/filters/registry.h"

namespace warpshop::test {

inline std::vector<Step> stack_of(std::initializer_list<std::string_view> texts) {
    std::vector<Step> steps;
    for (const std::string_view text : texts) steps.push_back(parse_step(text));
    return steps;
}

inline std::shared_ptr<const Image> shared_noise(const ImageInfo& info, uint32_t seed = 1) {
    return std::make_shared<const Image>(make_noise(info, seed));
}

inline Image apply_on_cpu(const Image& source, std::vector<Step> steps, Precision precision = Precision::file) {
    return Engine({.device = {DeviceChoice::Kind::cpu}}).apply(source, {std::move(steps), precision});
}

inline Image download_from(Backend& backend, const ImageView& resident) {
    Image image(resident.info);
    backend.download(resident, image.view());
    return image;
}

inline testing::AssertionResult same_picture(const Image& result, const Image& expected, int levels = 0) {
    const Agreement agreement = check_tolerance(result.view(), expected.view(), {levels});
    if (!agreement.ok()) return testing::AssertionFailure() << agreement.problem;
    if (levels == 0 && agreement.max_difference != 0)
        return testing::AssertionFailure() << "off by " << agreement.max_difference;
    return testing::AssertionSuccess();
}

}  // namespace warpshop::test
