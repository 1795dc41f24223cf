#include "gpu/engine/pass.h"

#include "gpu/filters/common/declare.h"

namespace warpshop {
namespace {

/// Back ends and tiles know only filters, so any other work runs as a filter with no parameters.
template <class Other>
Filter as_filter(const std::string& name, const Other& work) {
    Filter filter{.id = name, .label = {}, .help = {}, .halo = filters::pointwise};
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

std::string pass_name(const Pass& pass) {
    if (const auto* step = std::get_if<Step>(&pass.work)) return step->filter->id;
    if (const auto* stages = std::get_if<filters::fusion::Stages>(&pass.work)) {
        const std::string ids = filter_ids(*stages);
        return ids.empty() ? "convert" : ids;
    }
    return std::holds_alternative<masks::Painting>(pass.work) ? "paint" : "blend";
}

std::string pass_variant(const Pass& pass, Processor processor) {
    const auto* step = std::get_if<Step>(&pass.work);
    // A step that no tile can hold is handed to the CPU.
    if (step != nullptr && find_variant(*step->filter, step->variant).processor() == processor) return step->variant;
    if (step != nullptr) return fastest_variant(*step->filter, processor).id;
    const auto* stages = std::get_if<filters::fusion::Stages>(&pass.work);
    if (stages != nullptr && stages->size() > 1) return "fused";
    return processor == Processor::cuda ? "tuned" : "cpu";
}

void start_pass(const Pass& pass, Backend& backend, std::span<const ImageView> inputs, const ImageView& output,
                const std::stop_token& stop) {
    const auto start = [&](const Step& step, const Variant& variant) {
        const ImageView input = inputs.empty() ? ImageView{nullptr, 0, output.info} : inputs.front();
        Job job{input,           output, step, nullptr, stop, inputs.subspan(inputs.empty() ? 0 : 1), pass.place().left,
                pass.place().top};
        if (pass.part) job.part = {pass.part->input, pass.input};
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
