#pragma once

#include "gpu/bench/baseline.h"
#include "gpu/bench/sampler.h"

namespace warpshop {

struct OutputCheck {
    CheckResult result;
    double download_milliseconds = 0;
};

/// A picture and room for a result in one backend's memory. All variants, and the copy, use these same buffers.
class Rig {
public:
    Rig(Backend& backend, const ImageView& picture) : backend_(&backend), picture_(picture) {}

    /// Allocates and uploads only if the buffers are too small for this result.
    void prepare(const ImageInfo& output);

    Backend& backend() const { return *backend_; }
    const ImageView& input() const { return input_; }
    const ImageView& output() const { return output_; }
    double upload_milliseconds() const { return upload_milliseconds_; }

    /// Runs the entrant once, over poison, and holds it to the baseline.
    OutputCheck check(const Entrant& entrant, Baseline& baseline, const std::stop_token& stop,
                      Watch* watch = nullptr) const;
    /// The entrant must outlive the contender.
    Contender contender(const Entrant& entrant, const std::stop_token& stop) const;
    /// A plain copy that reads and writes as many bytes as the step, to within a page.
    Contender copy() const;

private:
    size_t copy_bytes() const;

    Backend* backend_;
    ImageView picture_;
    Buffer input_buffer_;
    Buffer output_buffer_;
    size_t input_capacity_ = 0;
    size_t output_capacity_ = 0;
    ImageView input_;
    ImageView output_;
    double upload_milliseconds_ = 0;
};

}  // namespace warpshop
