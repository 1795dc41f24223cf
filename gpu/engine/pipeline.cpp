#include "gpu/engine/pipeline.h"

#include <algorithm>
#include <utility>

#include "gpu/core/error.h"
#include "gpu/cpu/backend.h"

namespace warpshop {
namespace {

/// A GPU is waited for after so many, so that a long stack can be stopped.
constexpr size_t passes_between_waits = 16;

/// Adds a region's times to its pass's, launch by launch.
void accumulate(Timing& total, const Timing& part) {
    total.processor = part.processor;
    total.milliseconds += part.milliseconds;
    for (const LaunchTiming& launch : part.launches) {
        const auto known = std::ranges::find(total.launches, launch.kernel, &LaunchTiming::kernel);
        if (known == total.launches.end()) {
            total.launches.push_back(launch);
        } else {
            known->milliseconds += launch.milliseconds;
            known->blocks += launch.blocks;
        }
    }
}

/// A whole picture's timings must be those of whole passes, so it takes nothing that was made for a rectangle.
IsReady readiness_of(const Graph& graph, bool trims) {
    return [&graph, trims](size_t picture, const Rect& wanted) {
        const Node& node = *graph.nodes[picture];
        return node.tile.valid.contains(wanted) && (trims || !node.is_trimmed);
    };
}

}  // namespace

class Pipeline::Request {
public:
    Request(Pipeline& pipeline, const Plan& plan, const Graph& graph, bool trims, std::stop_token stop)
        : pipeline_(pipeline),
          plan_(plan),
          graph_(graph),
          trims_(trims),
          is_ready_(readiness_of(graph, trims)),
          stop_(std::move(stop)),
          number_(++pipeline.last_request_) {}

    Tile make(size_t picture, const Rect& wanted) {
        for (Tile earlier;;) {
            const Schedule work = schedule(plan_, picture, wanted, trims_, is_ready_);
            Tiles held = hold(work);
            earlier = {};
            if (work.tasks.empty()) return held[picture];
            const Division division = divide(plan_, work, pipeline_.limits_, is_ready_);
            if (!division.regions.empty()) return assemble(work.tasks.back(), division.regions);
            if (!division.earlier) return run(work, std::move(held));
            earlier = make(division.earlier->picture, division.earlier->wanted);
        }
    }

    /// A kernel's picture must begin a buffer and own its rows' padding, so a GPU gets a copy of a part.
    Tile cut(const Tile& tile, const Rect& rect) const {
        if (rect == tile.place || pipeline_.backend_.gpu() == nullptr)
            return {tile.storage, tile.part(rect), rect, rect};
        Tile copy = pipeline_.cache_.allocate(tile.view.info, rect);
        pipeline_.backend_.copy_part(tile.part(rect), copy.view);
        return copy;
    }

    void collect_timings() {
        if (started_.empty()) return;
        std::vector<Timing> timings = pipeline_.backend_.finish();
        for (; !started_.empty() && !timings.empty(); started_.pop_back(), timings.pop_back()) {
            Timing& total = started_.back()->timing;
            if (total.milliseconds > 0) {
                accumulate(total, timings.back());
            } else {
                total = std::move(timings.back());
            }
        }
        started_.clear();
    }

    /// A survey's time counts towards its filter's.
    std::vector<PassTiming> report() const {
        std::vector<PassTiming> passes;
        for (size_t index = 0; index < plan_.size(); ++index) {
            const Pass& pass = plan_[index];
            const Node& node = *graph_.nodes[index + 1];
            if (pass.steps.empty()) continue;
            passes.push_back({pass.steps, pass_name(pass), pass_variant(pass, node.timing.processor), pass.input,
                              pass.output, node.timing, node.request != number_});
            for (size_t picture = pass.survey; picture > 0 && plan_[picture - 1].steps.empty();
                 picture = plan_[picture - 1].inputs.front()) {
                const Node& helper = *graph_.nodes[picture];
                if (helper.request == node.request) accumulate(passes.back().timing, helper.timing);
                if (std::holds_alternative<filters::Picking>(plan_[picture - 1].work)) break;
            }
        }
        return passes;
    }

private:
    /// By their pictures' numbers. While it is here, a tile cannot be evicted.
    using Tiles = std::map<size_t, Tile>;

    Tiles hold(const Schedule& work) const {
        Tiles held;
        for (const size_t picture : work.ready) held[picture] = graph_.nodes[picture]->tile;
        return held;
    }

    Tile assemble(const Task& task, std::span<const Rect> regions) {
        Node& node = *graph_.nodes[task.picture];
        node.tile = {};
        Tile all = pipeline_.cache_.allocate(node.info, task.wanted);
        for (const Rect& region : regions) {
            const Schedule work = schedule(plan_, task.picture, region, true, is_ready_, true);
            const Tile made = work.tasks.empty() ? node.tile : run(work, hold(work));
            pipeline_.backend_.copy_part(made.part(region), all.part(region));
        }
        return node.tile = all;
    }

    Tile run(const Schedule& work, Tiles held) {
        std::map<size_t, size_t> last_readers;
        for (const Task& task : work.tasks) {
            for (const size_t input : plan_[task.picture - 1].inputs) last_readers[input] = task.picture;
        }
        for (const Task& task : work.tasks) {
            held[task.picture] = run(task, held);
            for (const size_t input : plan_[task.picture - 1].inputs) {
                if (last_readers[input] == task.picture) held.erase(input);
            }
        }
        return held[work.tasks.back().picture];
    }

    Tile run(const Task& task, const Tiles& held) {
        if (stop_.stop_requested()) throw Cancelled();
        const Pass& pass = plan_[task.picture - 1];
        Node& node = *graph_.nodes[task.picture];
        node.tile = {};
        if (task.passes_through) return held.at(pass.inputs.front());
        std::vector<Tile> inputs;
        for (const size_t input : pass.inputs) inputs.push_back(cut(held.at(input), task.part.input));
        if (pass.survey != 0 && !task.is_whole) inputs.push_back(held.at(pass.survey));
        std::vector<ImageView> views(inputs.size());
        std::ranges::transform(inputs, views.begin(), &Tile::view);
        if (!views.empty()) views.front().info.colors = pass.input.colors;

        Tile made = pipeline_.cache_.allocate(pass.output, task.part.output);
        made.valid = task.wanted;
        start_pass(pass, task.is_whole ? std::nullopt : std::optional(task.part), pipeline_.backend_, views, made.view,
                   stop_);
        if (std::exchange(node.request, number_) != number_) node.timing = {};
        node.is_trimmed = trims_;
        started_.push_back(&node);
        if (started_.size() == passes_between_waits) collect_timings();
        return node.tile = made;
    }

    Pipeline& pipeline_;
    const Plan& plan_;
    const Graph& graph_;
    bool trims_;
    IsReady is_ready_;
    std::stop_token stop_;
    uint64_t number_;
    std::vector<Node*> started_;
};

void Pipeline::load(const std::shared_ptr<const Image>& source) {
    if (source == source_) return;
    const Rect whole = Rect::of(source->info());
    if (backend_.gpu() != nullptr) {
        load(source->info(), [&](const ImageView& resident) { backend_.upload(source->view(), resident); });
    } else {
        cache_.reset(source->info());
        cache_.source().tile = {nullptr, source->view(), whole, whole};
    }
    source_ = source;
}

void Pipeline::load(const ImageInfo& source, const std::function<void(const ImageView&)>& fill,
                    const std::optional<Rect>& place) {
    source_.reset();
    cache_.reset(source);
    Tile tile = cache_.allocate(source, place.value_or(Rect::of(source)));
    fill(tile.view);
    cache_.source().tile = std::move(tile);
}

Rendered Pipeline::get(Graph& kept, Plan plan, const std::optional<Rect>& wanted, const std::stop_token& stop) {
    kept = cache_.graph_of(plan);
    const Rect rect = wanted.value_or(Rect::of(kept.nodes.back()->info));
    Request request(*this, plan, kept, wanted.has_value(), stop);
    Tile tile;
    try {
        tile = request.cut(request.make(plan.size(), rect), rect);
    } catch (...) {
        // The passes that ended are kept for the next request.
        request.collect_timings();
        throw;
    }
    request.collect_timings();
    return {tile.view, request.report(), tile.storage};
}

size_t Pipeline::largest_task(Plan plan, const Rect& wanted) {
    const Graph graph = cache_.graph_of(plan);
    size_t pixels = 0;
    for (const Task& task : schedule(plan, plan.size(), wanted, true, readiness_of(graph, true)).tasks) {
        if (!plan[task.picture - 1].steps.empty()) pixels = std::max(pixels, task.part.output.pixels());
    }
    return pixels;
}

Image run_in_host_memory(Backend& backend, const Limits& limits, const Image& source, const Plan& plan,
                         const std::stop_token& stop) {
    Pipeline pipeline(backend, limits);
    pipeline.load({std::shared_ptr<void>(), &source});
    Graph graph;
    const Rendered made = pipeline.get(graph, plan, Rect::of(plan.empty() ? source.info() : plan.back().output), stop);
    const ImageInfo& info = made.picture.info;
    if (made.storage && made.picture.pitch == info.row_bytes()) return {info, std::move(made.storage->buffer)};
    Image copy(info);
    backend.download(made.picture, copy.view());
    return copy;
}

Image run_on_cpu(const Image& source, const Plan& plan, const std::stop_token& stop) {
    return run_in_host_memory(*cpu::open_backend(), Limits::of_a_cpu_run(), source, plan, stop);
}

}  // namespace warpshop
