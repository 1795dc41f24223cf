#include "gpu/engine/cache.h"

namespace warpshop {

void Cache::reset(const ImageInfo& source) {
    for (const auto& entry : nodes_) {
        if (const auto node = entry.second.lock()) node->tile = {};
    }
    nodes_.clear();
    if (source_) source_->tile = {};
    source_ = std::make_shared<Node>(Node{.info = source});
}

Graph Cache::graph_of(Plan& plan) {
    std::erase_if(nodes_, [](const auto& entry) { return entry.second.expired(); });
    const uint64_t last_known = last_id_;
    Graph graph{{source_}, {}};
    std::map<uint64_t, size_t> first_place{{source_->id, 0}};
    for (Pass& pass : plan) {
        Node wanted{.work = pass.work, .info = pass.output};
        for (size_t& input : pass.inputs) {
            input = first_place[graph.nodes[input]->id];
            // A painted plane is defined by its strokes, whichever earlier plane it was begun from.
            if (!std::holds_alternative<masks::Painting>(pass.work)) wanted.inputs.push_back(graph.nodes[input]->id);
        }
        pass.survey = first_place[graph.nodes[pass.survey]->id];
        const uint64_t id = graph.nodes.emplace_back(find_or_add(std::move(wanted)))->id;
        first_place.emplace(id, graph.nodes.size() - 1);
        if (id <= last_known) continue;
        last_edit_ = last_known + 1;
        for (const size_t input : pass.inputs) {
            if (Node& read = *graph.nodes[input]; read.id <= last_known) read.edit = last_edit_;
        }
    }
    Node& result = *graph.nodes.back();
    result.claim = graph.claim = result.claim.expired() ? std::make_shared<char>() : result.claim.lock();
    return graph;
}

std::shared_ptr<Node> Cache::find_or_add(Node wanted) {
    for (auto [entry, end] = nodes_.equal_range(wanted.inputs); entry != end; ++entry) {
        std::shared_ptr<Node> node = entry->second.lock();
        if (node && node->info == wanted.info && node->work == wanted.work) return node;
    }
    wanted.id = ++last_id_;
    auto node = std::make_shared<Node>(std::move(wanted));
    nodes_.emplace(node->inputs, node);
    return node;
}

Tile Cache::allocate(const ImageInfo& picture, const Rect& place) {
    const ImageInfo info = with_size(picture, place.width(), place.height());
    const size_t pitch = backend_.pitch(info);
    auto storage = pool_.acquire(pitch * info.height, [this] { return evict_one(); });
    const ImageView view{storage->buffer.get(), pitch, info};
    return {std::move(storage), view, place, place};
}

// What was edited from longest ago goes first, and of those the oldest.
bool Cache::evict_one() {
    constexpr long pool_and_node = 2;
    std::shared_ptr<Node> chosen;
    for (const auto& entry : nodes_) {
        const std::shared_ptr<Node> node = entry.second.lock();
        if (!node || node->tile.storage.use_count() != pool_and_node || !node->claim.expired() ||
            node->edit == last_edit_)
            continue;
        if (!chosen || std::pair(node->edit, node->id) < std::pair(chosen->edit, chosen->id)) chosen = node;
    }
    if (chosen) chosen->tile = {};
    return chosen != nullptr;
}

}  // namespace warpshop
