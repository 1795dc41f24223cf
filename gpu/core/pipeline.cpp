#include "gpu/core/pipeline.h"

#include <algorithm>

#include "gpu/core/error.h"

namespace warpshop {

ImageInfo output_info(std::span<const Step> steps, const ImageInfo& source, uint64_t max_pixels) {
    ImageInfo info = source;
    for (const Step& step : steps) {
        if (step.enabled) info = output_info(step, info, max_pixels);
    }
    return info;
}

Affine to_source(std::span<const Step> steps, const ImageInfo& source) {
    Affine transform;
    ImageInfo info = source;
    for (const Step& step : steps) {
        if (!step.enabled) continue;
        if (step.filter->to_input != nullptr) transform = transform * step.filter->to_input(step, info);
        info = output_info(step, info);
    }
    return transform;
}

Rendered Pipeline::render(const std::shared_ptr<const Image>& source, std::span<const Step> steps, size_t lane,
                          const std::stop_token& stop) {
    adopt(source);
    Lane& current = lanes_.at(lane);
    current = plan(steps, lane);

    size_t first = current.stages.size();
    while (first > 0 && !current.stages[first - 1].storage) --first;
    run_stages(current, first, stop);

    Rendered rendered{view_after(current, current.stages.size())};
    for (const Stage& stage : current.stages) {
        rendered.steps.push_back(stage.report);
        rendered.steps.back().cached = rendered.steps.size() <= first;
    }
    return rendered;
}

void Pipeline::clear() {
    lanes_ = {};
    pool_.clear();
    uploaded_source_.reset();
    source_.reset();
}

size_t Pipeline::held_bytes() const {
    size_t bytes = uploaded_source_ ? backend_.pitch(source_->info()) * source_->info().height : 0;
    for (const auto& storage : pool_) bytes += storage->capacity;
    return bytes;
}

void Pipeline::adopt(const std::shared_ptr<const Image>& source) {
    if (source == source_) return;
    clear();
    if (backend_.gpu() != nullptr) {
        const size_t pitch = backend_.pitch(source->info());
        Buffer uploaded = backend_.allocate(pitch * source->info().height);
        backend_.upload(source->view(), {uploaded.get(), pitch, source->info()});
        uploaded_source_ = std::move(uploaded);
    }
    source_ = source;
}

// A stage for each enabled step, with whatever any lane has kept of it.
Pipeline::Lane Pipeline::plan(std::span<const Step> steps, size_t lane) const {
    Lane planned;
    ImageInfo info = source_->info();
    for (size_t index = 0; index < steps.size(); ++index) {
        const Step& step = steps[index];
        if (!step.enabled) continue;
        const ImageInfo output = output_info(step, info);
        planned.stages.push_back({step, {index, choose_variant(step, info, backend_).id, info, output, {}}, nullptr});
        info = output;
    }

    for (const Lane& known : lanes_) {
        size_t shared = 0;
        for (; shared < std::min(known.stages.size(), planned.stages.size()); ++shared) {
            const Stage& kept = known.stages[shared];
            Stage& stage = planned.stages[shared];
            if (kept.step != stage.step) break;
            if (stage.storage) continue;
            stage.storage = kept.storage;
            stage.report.variant = kept.report.variant;
            stage.report.timing = kept.report.timing;
        }
        if (&known == &lanes_.at(lane)) planned.edited = shared < planned.stages.size() ? shared : known.edited;
    }
    return planned;
}

void Pipeline::run_stages(Lane& lane, size_t first, const std::stop_token& stop) {
    size_t next = first;
    const auto collect_timings = [&] {
        std::vector<Timing> timings = backend_.finish();
        for (size_t index = next; index > first && !timings.empty(); --index, timings.pop_back()) {
            Stage& stage = lane.stages[index - 1];
            stage.report.timing = std::move(timings.back());
            // A step that no tile can hold is handed to the CPU.
            const Processor planned = find_variant(*stage.step.filter, stage.report.variant).processor;
            if (planned != stage.report.timing.processor) stage.report.variant = "cpu";
        }
    };
    try {
        for (; next < lane.stages.size(); ++next) {
            if (stop.stop_requested()) throw Cancelled();
            Stage& stage = lane.stages[next];
            const ImageView input = view_after(lane, next);
            const ImageInfo& info = stage.report.output;
            const size_t pitch = backend_.pitch(info);
            auto storage = acquire(pitch * info.height, next > 0 ? lane.stages[next - 1].storage.get() : nullptr);
            backend_.run(stage.step, choose_variant(stage.step, input.info, backend_), input,
                         {storage->buffer.get(), pitch, info}, stop);
            stage.storage = std::move(storage);
        }
    } catch (...) {
        // The stages that ended are kept for the next run.
        collect_timings();
        throw;
    }
    if (next > first) collect_timings();
}

ImageView Pipeline::view_after(const Lane& lane, size_t count) const {
    if (count > 0) {
        const Stage& stage = lane.stages[count - 1];
        return {stage.storage->buffer.get(), backend_.pitch(stage.report.output), stage.report.output};
    }
    if (!uploaded_source_) return source_->view();
    return {uploaded_source_.get(), backend_.pitch(source_->info()), source_->info()};
}

std::shared_ptr<Pipeline::Storage> Pipeline::acquire(size_t bytes, const Storage* input) {
    do {
        if (auto idle = find_idle(bytes)) return idle;
    } while (busy_bytes() + bytes > cache_bytes_ && evict_one(input));

    // A buffer that a slider has outgrown would be outgrown again by its next move.
    const size_t roomy = bytes + bytes / 2;
    const size_t capacity = free_largest_idle() && held_bytes() + roomy <= cache_bytes_ ? roomy : bytes;
    while (held_bytes() + capacity > cache_bytes_ && free_largest_idle()) {
    }
    return pool_.emplace_back(std::make_shared<Storage>(Storage{backend_.allocate(capacity), capacity}));
}

std::shared_ptr<Pipeline::Storage> Pipeline::find_idle(size_t bytes) const {
    std::shared_ptr<Storage> best;
    for (const auto& storage : pool_) {
        const bool fits = storage.use_count() == 1 && storage->capacity >= bytes;
        if (fits && (!best || storage->capacity < best->capacity)) best = storage;
    }
    return best;
}

size_t Pipeline::busy_bytes() const {
    size_t bytes = held_bytes();
    for (const auto& storage : pool_) bytes -= storage.use_count() == 1 ? storage->capacity : 0;
    return bytes;
}

bool Pipeline::free_largest_idle() {
    const auto idle_bytes = [](const auto& storage) { return storage.use_count() == 1 ? storage->capacity : 0; };
    const auto largest = std::ranges::max_element(pool_, {}, idle_bytes);
    if (largest == pool_.end() || idle_bytes(*largest) == 0) return false;
    pool_.erase(largest);
    return true;
}

// Takes the earliest picture that is not `input`, a lane's result or an edited step's input out of every lane.
bool Pipeline::evict_one(const Storage* input) {
    std::vector<const Storage*> needed{nullptr, input};
    for (const Lane& lane : lanes_) {
        for (const size_t count : {lane.edited, lane.stages.size()}) {
            if (count > 0 && count <= lane.stages.size()) needed.push_back(lane.stages[count - 1].storage.get());
        }
    }
    const auto is_spare = [&](const Stage& stage) { return std::ranges::count(needed, stage.storage.get()) == 0; };
    for (const Lane& searched : lanes_) {
        const auto spare = std::ranges::find_if(searched.stages, is_spare);
        if (spare == searched.stages.end()) continue;
        const Storage* victim = spare->storage.get();
        for (Lane& lane : lanes_) {
            for (Stage& stage : lane.stages) {
                if (stage.storage.get() == victim) stage.storage.reset();
            }
        }
        return true;
    }
    return false;
}

}  // namespace warpshop
