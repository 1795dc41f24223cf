#pragma once

#include <array>

#include "gpu/engine/buffer_pool.h"
#include "gpu/engine/plan.h"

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

struct Rendered {
    /// In the backend's memory; valid until its shelf is rendered again or the pipeline is cleared.
    ImageView picture;
    std::vector<PassTiming> passes = {};
    /// Where it lies in the whole result.
    Rect place = {};
};

/// Runs plans on one picture. It keeps the outputs of their passes, and runs only those that a result needs and that no
/// shelf has kept. Each shelf remembers one plan.
class Pipeline {
public:
    static constexpr size_t shelf_count = 4;

    /// Beyond `cache_bytes` it holds only the source, each shelf's result, and what the passes that changed last read.
    Pipeline(Backend& backend, size_t cache_bytes) : backend_(backend), pool_(backend, cache_bytes) {}

    /// A source other than the last one replaces all that is kept.
    Rendered render(const std::shared_ptr<const Image>& source, const Plan& plan, size_t shelf = 0,
                    const std::stop_token& stop = {});
    /// The result in host memory. No picture is held for longer than a pass still needs it, and on the CPU a chain of
    /// passes in floats is taken a region at a time.
    static Image run_once(Backend& backend, const Image& source, const Plan& plan, const std::stop_token& stop = {});

    /// The same for a source that `fill` writes into the backend's memory. The buffers stay for the next such run.
    ImageView run_filled(const ImageInfo& source, const std::function<void(const ImageView&)>& fill, const Plan& plan,
                         const std::stop_token& stop = {});
    /// Lets go of a shelf's pictures, so that their buffers serve the others.
    void forget(size_t shelf) { shelves_.at(shelf) = {}; }
    void clear();
    size_t held_bytes() const { return pool_.held_bytes(); }

private:
    /// A picture, and what it is made from.
    struct Node {
        uint64_t id = 0;
        /// Nothing for the source.
        std::optional<Work> work = {};
        std::vector<uint64_t> inputs = {};
        /// Of the part that it holds.
        ImageInfo info;
        Rect place = Rect::of(info);
        Timing timing = {};
        /// Null before it is made, and once it is evicted.
        std::shared_ptr<BufferPool::Storage> storage = {};
    };
    struct Shelf {
        /// The source, then each pass's output.
        std::vector<std::shared_ptr<Node>> nodes;
        /// What the passes that changed last read, since they are likely to change again.
        std::vector<uint64_t> edit_inputs;
    };

    static Image run_regions(Backend& cpu, const Image& source, const Plan& plan, std::span<const Rect> regions,
                             const std::stop_token& stop);
    Rendered render_source(const Plan& plan, size_t shelf, const std::stop_token& stop);
    void hold_source(const ImageInfo& info);
    void adopt(const std::shared_ptr<const Image>& source);
    Shelf match(const Plan& plan, size_t shelf);
    std::shared_ptr<Node> find_node(const Node& wanted, const Shelf& planned) const;
    std::vector<size_t> missing_passes(const Plan& plan, const Shelf& shelf) const;
    void run_passes(const Plan& plan, const Shelf& shelf, std::span<const size_t> passes, const std::stop_token& stop);
    void run_pass(const Plan& plan, const Shelf& shelf, std::span<const size_t> remaining, const std::stop_token& stop);
    bool evict_one(std::vector<uint64_t> needed);
    bool is_present(const Node& node) const { return node.storage || !node.work; }
    ImageView view_of(const Node& node) const;

    Backend& backend_;
    BufferPool pool_;
    bool will_rerun_ = true;
    std::shared_ptr<const Image> source_;
    std::shared_ptr<Node> source_node_;
    uint64_t last_id_ = 0;
    std::array<Shelf, shelf_count> shelves_;
};

}  // namespace warpshop
