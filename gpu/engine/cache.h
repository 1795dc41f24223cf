#pragma once

#include <map>

#include "gpu/engine/buffer_pool.h"
#include "gpu/engine/plan.h"

namespace warpshop {

/// A rectangle of a picture, in a backend's memory.
struct Tile {
    /// Null for pixels that the backend reads where they are.
    std::shared_ptr<BufferPool::Storage> storage = {};
    ImageView view = {};
    Rect place = {};
    /// The part of it that is right.
    Rect valid = {};

    ImageView part(const Rect& rect) const { return part_of(view, place, rect); }
};

/// A picture, known by its work and its inputs, and what was last made of it.
struct Node {
    uint64_t id = 0;
    /// Nothing for the source.
    std::optional<Work> work = {};
    std::vector<uint64_t> inputs = {};
    ImageInfo info = {};
    Tile tile = {};
    Timing timing = {};
    /// The request that it was last made for, and whether that was for a rectangle.
    uint64_t request = 0;
    bool is_trimmed = false;
    /// When a pass that reads it was last edited.
    uint64_t edit = 0;
    std::weak_ptr<void> claim = {};
};

/// A plan's pictures. The cache remembers a picture for as long as a graph holds it.
struct Graph {
    /// The source, then each pass's output.
    std::vector<std::shared_ptr<Node>> nodes;
    /// Keeps the result from being evicted.
    std::shared_ptr<void> claim;
};

/// The pictures that are made from one source. Graphs may outlive it, and then hold no memory.
class Cache {
public:
    /// Beyond `budget` bytes it keeps only the source, each graph's result, and what the last edited passes read.
    Cache(Backend& backend, size_t budget) : backend_(backend), pool_(backend, budget) {}
    ~Cache() { reset({}); }
    Cache(const Cache&) = delete;
    Cache& operator=(const Cache&) = delete;

    /// Forgets every picture. Their buffers serve those of the new source.
    void reset(const ImageInfo& source);
    Node& source() const { return *source_; }

    /// Shares the pictures that other graphs hold. Passes that read like pictures are made to read the first of them.
    Graph graph_of(Plan& plan);
    Tile allocate(const ImageInfo& picture, const Rect& place);
    size_t held_bytes() const { return pool_.held_bytes(); }

private:
    std::shared_ptr<Node> find_or_add(Node wanted);
    bool evict_one();

    Backend& backend_;
    BufferPool pool_;
    std::shared_ptr<Node> source_;
    /// By their inputs.
    std::multimap<std::vector<uint64_t>, std::weak_ptr<Node>> nodes_;
    uint64_t last_id_ = 0;
    uint64_t last_edit_ = 0;
};

}  // namespace warpshop
