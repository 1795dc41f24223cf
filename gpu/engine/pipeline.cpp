#include "gpu/engine/pipeline.h"

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/core/pixel.h"
#include "gpu/engine/region.h"

namespace warpshop {
namespace {

/// A GPU is waited for after so many, so that a long stack can be stopped.
constexpr size_t passes_between_waits = 16;

}  // namespace

Rendered Pipeline::render(const std::shared_ptr<const Image>& source, const Plan& plan, size_t shelf,
                          const std::stop_token& stop) {
    adopt(source);
    return render_source(plan, shelf, stop);
}

ImageView Pipeline::run_filled(const ImageInfo& source, const std::function<void(const ImageView&)>& fill,
                               const Plan& plan, const std::stop_token& stop) {
    will_rerun_ = false;
    shelves_ = {};
    source_.reset();
    source_node_ = std::make_shared<Node>(Node{.info = source});
    hold_source(source);
    fill(view_of(*source_node_));
    return render_source(plan, 0, stop).picture;
}

Rendered Pipeline::render_source(const Plan& plan, size_t shelf, const std::stop_token& stop) {
    Shelf& current = shelves_.at(shelf);
    current = match(plan, shelf);
    const std::vector<size_t> missing = missing_passes(plan, current);
    run_passes(plan, current, missing, stop);

    Rendered rendered{view_of(*current.nodes.back()), {}, current.nodes.back()->place};
    for (size_t index = 0; index < plan.size(); ++index) {
        const Pass& pass = plan[index];
        const Timing& timing = current.nodes[index + 1]->timing;
        rendered.passes.push_back({pass.steps, pass_name(pass), pass_variant(pass, timing.processor), pass.input,
                                   pass.output, timing, !std::ranges::binary_search(missing, index)});
    }
    return rendered;
}

Image Pipeline::run_once(Backend& backend, const Image& source, const Plan& plan, const std::stop_token& stop) {
    if (plan.empty()) {
        Image copy(source.info());
        copy_pixels(source.view(), copy.view());
        return copy;
    }
    if (const std::vector<Rect> regions = regions_for(plan); backend.processor() == Processor::cpu && !regions.empty())
        return run_regions(backend, source, plan, regions, stop);
    Pipeline pipeline(backend, 0);
    pipeline.will_rerun_ = false;
    const std::shared_ptr<const Image> borrowed(std::shared_ptr<void>(), &source);
    const ImageView picture = pipeline.render(borrowed, plan, 0, stop).picture;
    if (backend.gpu() == nullptr && picture.pitch == picture.info.row_bytes()) {
        return {picture.info, std::move(pipeline.shelves_[0].nodes.back()->storage->buffer)};
    }
    Image result(picture.info);
    backend.download(picture, result.view());
    return result;
}

Image Pipeline::run_regions(Backend& cpu, const Image& source, const Plan& plan, std::span<const Rect> regions,
                            const std::stop_token& stop) {
    Image result(plan.back().output);
    Pipeline pipeline(cpu, 0);
    const std::shared_ptr<const Image> borrowed(std::shared_ptr<void>(), &source);
    for (const Rect& region : regions) {
        const Rendered made = pipeline.render(borrowed, plan_region(plan, region), 0, stop);
        copy_pixels(part_of(made.picture, made.place, region), part_of(result.view(), Rect::of(result.info()), region));
    }
    return result;
}

void Pipeline::clear() {
    shelves_ = {};
    source_node_.reset();
    source_.reset();
    pool_.clear();
}

void Pipeline::hold_source(const ImageInfo& info) {
    source_node_->storage = pool_.acquire(backend_.pitch(info) * info.height, [] { return false; });
}

void Pipeline::adopt(const std::shared_ptr<const Image>& source) {
    if (source == source_) return;
    clear();
    source_node_ = std::make_shared<Node>(Node{.info = source->info()});
    if (backend_.gpu() != nullptr) {
        hold_source(source->info());
        backend_.upload(source->view(), view_of(*source_node_));
    }
    source_ = source;
}

Pipeline::Shelf Pipeline::match(const Plan& plan, size_t shelf) {
    const uint64_t last_known = last_id_;
    Shelf planned{{source_node_}, {}};
    for (const Pass& pass : plan) {
        const Rect place = pass.place();
        Node wanted{.work = pass.work, .info = with_size(pass.output, place.width(), place.height()), .place = place};
        for (const size_t input : pass.inputs) {
            wanted.inputs.push_back(planned.nodes[input]->id);
            // The next part will read a whole picture again.
            if (pass.part && input > 0 && !plan[input - 1].part) planned.edit_inputs.push_back(wanted.inputs.back());
        }
        std::shared_ptr<Node> node = find_node(wanted, planned);
        if (!node) {
            for (const uint64_t input : wanted.inputs) {
                if (input <= last_known) planned.edit_inputs.push_back(input);
            }
            wanted.id = ++last_id_;
            node = std::make_shared<Node>(std::move(wanted));
        }
        planned.nodes.push_back(std::move(node));
    }
    if (last_id_ == last_known) planned.edit_inputs = shelves_.at(shelf).edit_inputs;
    return planned;
}

std::shared_ptr<Pipeline::Node> Pipeline::find_node(const Node& wanted, const Shelf& planned) const {
    // A painted plane is defined by its strokes, whichever earlier plane it was begun from.
    const bool ignores_inputs = wanted.work && std::holds_alternative<masks::Painting>(*wanted.work);
    const auto find_in = [&](const Shelf& shelf) {
        const auto found = std::ranges::find_if(shelf.nodes, [&](const std::shared_ptr<Node>& node) {
            return (ignores_inputs || node->inputs == wanted.inputs) && node->info == wanted.info &&
                   node->place == wanted.place && node->work == wanted.work;
        });
        return found == shelf.nodes.end() ? nullptr : *found;
    };
    for (const Shelf& shelf : shelves_) {
        if (auto node = find_in(shelf)) return node;
    }
    return find_in(planned);
}

// In the order in which they must run.
std::vector<size_t> Pipeline::missing_passes(const Plan& plan, const Shelf& shelf) const {
    std::vector<uint64_t> wanted{shelf.nodes.back()->id};
    std::vector<size_t> missing;
    for (size_t index = plan.size(); index-- > 0;) {
        const std::shared_ptr<Node>& node = shelf.nodes[index + 1];
        // Two steps may share a plane, which the earlier one then makes.
        const bool is_first =
            std::ranges::find(shelf.nodes, node) == shelf.nodes.begin() + static_cast<ptrdiff_t>(index) + 1;
        if (is_present(*node) || !is_first || std::ranges::count(wanted, node->id) == 0) continue;
        missing.push_back(index);
        for (const size_t input : plan[index].inputs) wanted.push_back(shelf.nodes[input]->id);
    }
    std::ranges::reverse(missing);
    return missing;
}

void Pipeline::run_passes(const Plan& plan, const Shelf& shelf, std::span<const size_t> passes,
                          const std::stop_token& stop) {
    std::vector<Node*> started;
    const auto collect_timings = [&] {
        std::vector<Timing> timings = backend_.finish();
        for (; !started.empty() && !timings.empty(); started.pop_back(), timings.pop_back()) {
            started.back()->timing = std::move(timings.back());
        }
    };
    for (; !passes.empty(); passes = passes.subspan(1)) {
        try {
            run_pass(plan, shelf, passes, stop);
        } catch (...) {
            // The passes that ended are kept for the next run.
            collect_timings();
            throw;
        }
        started.push_back(shelf.nodes[passes.front() + 1].get());
        if (started.size() == passes_between_waits || passes.size() == 1) collect_timings();
    }
}

// Runs the first of the remaining passes.
void Pipeline::run_pass(const Plan& plan, const Shelf& shelf, std::span<const size_t> remaining,
                        const std::stop_token& stop) {
    if (stop.stop_requested()) throw Cancelled();
    const Pass& pass = plan[remaining.front()];
    Node& made = *shelf.nodes[remaining.front() + 1];
    const size_t pitch = backend_.pitch(made.info);
    auto storage = pool_.acquire(pitch * made.info.height, [&] {
        std::vector<uint64_t> needed;
        for (const size_t later : remaining) {
            for (const size_t input : plan[later].inputs) needed.push_back(shelf.nodes[input]->id);
        }
        return evict_one(std::move(needed));
    });
    std::vector<ImageView> inputs;
    inputs.reserve(pass.inputs.size());
    for (const size_t input : pass.inputs) {
        const Node& node = *shelf.nodes[input];
        inputs.push_back(part_of(view_of(node), node.place,
                                 pass.reads_a_part_of(inputs.size()) ? pass.part.value().input : node.place));
    }
    start_pass(pass, backend_, inputs, {storage->buffer.get(), pitch, made.info}, stop);
    made.storage = std::move(storage);
}

// Drops the earliest picture that neither a pass nor a shelf needs.
bool Pipeline::evict_one(std::vector<uint64_t> needed) {
    if (will_rerun_) needed.push_back(source_node_->id);
    for (const Shelf& shelf : shelves_) {
        if (!shelf.nodes.empty()) needed.push_back(shelf.nodes.back()->id);
        if (will_rerun_) needed.insert(needed.end(), shelf.edit_inputs.begin(), shelf.edit_inputs.end());
    }
    for (const Shelf& shelf : shelves_) {
        for (const std::shared_ptr<Node>& node : shelf.nodes) {
            if (!node->storage || std::ranges::count(needed, node->id) > 0) continue;
            node->storage.reset();
            return true;
        }
    }
    return false;
}

ImageView Pipeline::view_of(const Node& node) const {
    return node.storage ? ImageView{node.storage->buffer.get(), backend_.pitch(node.info), node.info} : source_->view();
}

}  // namespace warpshop
