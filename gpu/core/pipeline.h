#pragma once

#include <array>
#include <span>

#include "gpu/core/backend.h"

namespace warpshop {

struct StepTiming {
    /// The step's place in the list that was given, disabled steps included.
    size_t index = 0;
    /// The variant that ran; never `auto`.
    std::string variant;
    ImageInfo input;
    ImageInfo output;
    Timing timing;
    /// The output was kept from an earlier run, and so is the timing.
    bool cached = false;
};

struct Rendered {
    /// In the backend's memory; valid until its lane is rendered again or the pipeline is cleared.
    ImageView picture;
    /// One for each enabled step.
    std::vector<StepTiming> steps = {};
};

/// The size and format after the enabled steps. Throws UsageError, also if any step's result passes `max_pixels`.
ImageInfo output_info(std::span<const Step> steps, const ImageInfo& source, uint64_t max_pixels = any_pixels);
/// From a place in the result of the enabled steps to the place in the source that it shows. Throws UsageError.
Affine to_source(std::span<const Step> steps, const ImageInfo& source);

/// Runs lists of steps on one picture. It keeps their outputs, reruns only from the first step that changed, and
/// recycles its buffers. Each lane remembers one list; lanes share the steps that they begin with.
class Pipeline {
public:
    static constexpr size_t lane_count = 3;

    /// Beyond `cache_bytes` it holds only the source, the edited step's input and each lane's result.
    Pipeline(Backend& backend, size_t cache_bytes) : backend_(backend), cache_bytes_(cache_bytes) {}

    /// A source other than the last one replaces all that is kept.
    Rendered render(const std::shared_ptr<const Image>& source, std::span<const Step> steps, size_t lane = 0,
                    const std::stop_token& stop = {});
    /// Lets go of a lane's pictures, so that their buffers serve the others.
    void forget(size_t lane) { lanes_.at(lane) = {}; }
    void clear();
    size_t held_bytes() const;

private:
    struct Storage {
        Buffer buffer;
        size_t capacity = 0;
    };
    struct Stage {
        Step step;
        StepTiming report;
        /// Null once evicted.
        std::shared_ptr<Storage> storage;
    };
    struct Lane {
        std::vector<Stage> stages;
        /// The stage that changed last, and so is likely to change again.
        size_t edited = 0;
    };

    void adopt(const std::shared_ptr<const Image>& source);
    Lane plan(std::span<const Step> steps, size_t lane) const;
    void run_stages(Lane& lane, size_t first, const std::stop_token& stop);
    ImageView view_after(const Lane& lane, size_t count) const;
    std::shared_ptr<Storage> acquire(size_t bytes, const Storage* input);
    std::shared_ptr<Storage> find_idle(size_t bytes) const;
    size_t busy_bytes() const;
    bool free_largest_idle();
    bool evict_one(const Storage* input);

    Backend& backend_;
    size_t cache_bytes_;
    std::shared_ptr<const Image> source_;
    Buffer uploaded_source_;
    std::vector<std::shared_ptr<Storage>> pool_;
    std::array<Lane, lane_count> lanes_;
};

}  // namespace warpshop
