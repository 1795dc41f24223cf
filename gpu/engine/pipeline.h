#pragma once

#include "gpu/engine/cache.h"
#include "gpu/engine/schedule.h"

namespace warpshop {

struct PassTiming {
    /// The places in the stack, disabled steps included, of the steps that the pass worked for.
    std::vector<size_t> steps;
    std::string name;
    /// The variant that ran; never `auto`.
    std::string variant;
    ImageInfo input;
    ImageInfo output;
    Timing timing;
    /// The pass did not run this time, and the timing is that of an earlier run.
    bool cached = false;
};

/// It must not outlive the backend.
struct Rendered {
    ImageView picture;
    std::vector<PassTiming> passes = {};
    std::shared_ptr<BufferPool::Storage> storage = {};
};

/// Makes any rectangle of any plan's result from one source, and runs only the passes whose pixels it does not have.
class Pipeline {
public:
    Pipeline(Backend& backend, const Limits& limits)
        : backend_(backend), limits_(limits), cache_(backend, limits.cache_bytes) {}

    /// A source other than the last one replaces all that is kept.
    void load(const std::shared_ptr<const Image>& source);
    /// `fill` writes the source into the backend's memory. With a `place` it writes only that, and no rectangle may be
    /// asked for that needs more.
    void load(const ImageInfo& source, const std::function<void(const ImageView&)>& fill,
              const std::optional<Rect>& place = {});

    /// The whole result, or a rectangle with the same bytes as the whole has there. The plan's pictures replace those
    /// in `kept`, and serve later requests while the caller holds it.
    Rendered get(Graph& kept, Plan plan, const std::optional<Rect>& wanted = {}, const std::stop_token& stop = {});
    /// The most pixels that one step would have to make for that.
    size_t largest_task(Plan plan, const Rect& wanted);
    size_t held_bytes() const { return cache_.held_bytes(); }

private:
    class Request;

    Backend& backend_;
    Limits limits_;
    Cache cache_;
    std::shared_ptr<const Image> source_;
    uint64_t last_request_ = 0;
};

/// One result, with no copy of the source or of the result where the backend allows.
Image run_in_host_memory(Backend& backend, const Limits& limits, const Image& source, const Plan& plan,
                         const std::stop_token& stop);
Image run_on_cpu(const Image& source, const Plan& plan, const std::stop_token& stop = {});

}  // namespace warpshop
