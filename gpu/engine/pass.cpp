#include "gpu/engine/pass.h"

#include "gpu/filters/common/declare.h"

namespace warpshop {
namespace {

/// Back ends know only filters, so any other work runs as a filter with no parameters.
template <class Other>
Filter as_filter(const std::string& name, const Other& work) {
    Filter filter{.id = name, .label = {}, .help = {}};
    filter.variants = {{"cpu", {}, Role::cpu, [&work](const Job& job) { run_on_cpu(job, work); }},
                       {"tuned", {}, Role::tuned, WARPSHOP_KERNEL([&work](const Job& job) { run_on_gpu(job, work); })}};
    return filter;
}

std::string filter_ids(const filters::fusion::Stages& stages) {
    std::string ids;
    for (const filters::fusion::Stage& stage : stages) {
        if (stage.step) ids += (ids.empty() ? "" : "+") + stage.step->filter->id;
    }
    return ids;
}

}  // namespace

Part part_of(const Pass& pass, const Rect& wanted) {
    if (const auto* step = std::get_if<Step>(&pass.work)) return part_of(*step, pass.input, wanted).value();
    if (const auto* picking = std::get_if<filters::Picking>(&pass.work)) {
        if (wanted == Rect::of(pass.output)) return {Rect::of(pass.input), wanted};
        const auto& [columns, rows] = *picking;
        return {{columns[wanted.left], rows[wanted.top], columns[wanted.right - 1] + 1, rows[wanted.bottom - 1] + 1},
                wanted};
    }
    if (std::holds_alternative<masks::Matting>(pass.work))
        return filters::with_margin(wanted, masks::matte_reach, pass.input);
    if (const auto* fitting = std::get_if<masks::Fitting>(&pass.work))
        return filters::with_margin(wanted, fitting->reach(pass.input), pass.input);
    return {wanted.aligned(column_alignment), wanted.aligned(column_alignment)};
}

std::string pass_name(const Pass& pass) {
    if (const auto* step = std::get_if<Step>(&pass.work)) return step->filter->id;
    if (const auto* stages = std::get_if<filters::fusion::Stages>(&pass.work)) {
        const std::string ids = filter_ids(*stages);
        return ids.empty() ? "convert" : ids;
    }
    if (const auto* blending = std::get_if<masks::Blending>(&pass.work)) {
        const std::string before = filter_ids(blending->before);
        const std::string after = filter_ids(blending->after);
        return (before.empty() ? "" : before + "+") + "blend" + (after.empty() ? "" : "+" + after);
    }
    if (std::holds_alternative<filters::Picking>(pass.work)) return "pick";
    if (std::holds_alternative<masks::Matting>(pass.work)) return "matte";
    if (std::holds_alternative<masks::Fitting>(pass.work)) return "outline";
    if (std::holds_alternative<masks::ColorSurvey>(pass.work)) return "survey";
    return "paint";
}

std::string pass_variant(const Pass& pass, Processor processor) {
    const auto* step = std::get_if<Step>(&pass.work);
    // A step that the device cannot hold is handed to the CPU.
    if (step != nullptr && find_variant(*step->filter, step->variant).processor() == processor) return step->variant;
    if (step != nullptr) return fastest_variant(*step->filter, processor).id;
    const auto* stages = std::get_if<filters::fusion::Stages>(&pass.work);
    if (stages != nullptr && stages->size() > 1) return "fused";
    return processor == Processor::cuda ? "tuned" : "cpu";
}

void start_pass(const Pass& pass, const std::optional<Part>& part, Backend& backend, std::span<const ImageView> inputs,
                const ImageView& output, const std::stop_token& stop) {
    const auto start = [&](const Step& step, const Variant& variant) {
        const ImageView input = inputs.empty() ? ImageView{nullptr, 0, output.info} : inputs.front();
        Job job{input, output, step, nullptr, stop, inputs.subspan(inputs.empty() ? 0 : 1)};
        if (part) {
            job.left = part->output.left;
            job.top = part->output.top;
            job.part = {part->input, pass.input};
        }
        backend.start(variant, job);
    };
    std::visit(
        [&]<class Kind>(const Kind& work) {
            if constexpr (std::is_same_v<Kind, Step>) {
                start(work, find_variant(*work.filter, work.variant));
            } else {
                const Filter filter = as_filter(pass_name(pass), work);
                start(Step(filter), fastest_variant(filter, backend.processor()));
            }
        },
        pass.work);
}

}  // namespace warpshop
