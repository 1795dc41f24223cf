#pragma once

#include <gtest/gtest.h>

#include "gpu/core/backend.h"

namespace warpshop::test {

/// For a test of each filter.
std::vector<std::string> filter_ids();
inline std::string name_of(const testing::TestParamInfo<std::string>& info) { return info.param; }

/// The step's result by `reference`.
Image expected_of(const Step& step, const ImageView& input);

/// Runs the variant that the step names. The output starts as rubbish, so that a pixel left unwritten shows.
/// `left` and `top` place the input in a larger picture.
Image run_on(Backend& backend, const Step& step, const ImageView& input, const std::optional<Part>& part = {});

/// The step with each variant of the backend's own processor that can take it, `reference` excepted.
std::vector<Step> with_each_variant(const Backend& backend, const Step& step, const ImageInfo& input);

Tolerance tolerance_of(const Step& step, const ImageInfo& input);

/// The first pixel whose bytes differ, or nothing.
std::string first_difference(const ImageView& first, const ImageView& second);

/// Gathers the faults of a test, and fails it with a line for each of the first few of each variant.
class Faults {
public:
    Faults() = default;
    Faults(const Faults&) = delete;
    Faults& operator=(const Faults&) = delete;
    ~Faults();

    /// An empty `problem` is a check that passed. A test that checks nothing fails.
    void check(const Step& step, const ImageInfo& input, const std::string& problem, const std::string& context = {});

private:
    size_t checks_ = 0;
    std::vector<std::string> faulty_variants_;
    std::string report_;
};

}  // namespace warpshop::test
