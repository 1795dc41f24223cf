#include "app/timing/replay.h"

#include "gpu/core/error.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {
namespace {

template <class T>
void add_once(std::vector<T>& list, const T& value) {
    if (std::ranges::count(list, value) == 0) list.push_back(value);
}

void add_record(Replay& replay, const Record& record, Processor processor, uint64_t max_pixels) {
    const Step step = record.step();
    const Variant& variant = find_variant(*step.filter, record.variant.toStdString());
    if (const std::string reason = unavailable_reason(variant, processor); !reason.empty()) throw UsageError(reason);
    if (record.input.pixels() > max_pixels) throw UsageError("its picture is above the limit; --max-pixels raises it");
    output_info(step, record.input, max_pixels);

    auto heat = std::ranges::find_if(
        replay.heats, [&](const ReplayHeat& other) { return other.step == step && other.input == record.input; });
    if (heat == replay.heats.end()) {
        heat = replay.heats.insert(
            heat, {step, record.input, {.skip_refusals = true, .caches = {}, .max_pixels = max_pixels}, {}});
    }
    add_once(heat->options.variants, variant.id);
    add_once(heat->options.caches, record.cache);
    heat->records.push_back(record);
}

}  // namespace

Replay plan_replay(const std::vector<Record>& records, Processor processor, uint64_t max_pixels) {
    Replay replay;
    for (const Record& record : records) {
        try {
            add_record(replay, record, processor, max_pixels);
        } catch (const UsageError& error) {
            replay.omissions
                << QString("%1, variant %2, is not repeated: %3").arg(record.filter, record.variant, error.what());
        }
    }
    replay.omissions.removeDuplicates();
    return replay;
}

}  // namespace warpshop
