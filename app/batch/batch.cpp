#include "app/batch/batch.h"

#include <tbb/info.h>
#include <unistd.h>

#include <QFileInfo>
#include <algorithm>
#include <atomic>
#include <filesystem>
#include <future>

#include "app/batch/budget.h"
#include "app/batch/engine_pool.h"
#include "app/batch/head_start.h"
#include "gpu/core/error.h"
#include "gpu/core/host_memory.h"
#include "gpu/engine/schedule.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {
namespace {

size_t batch_memory() {
    const auto installed = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
    return std::min(installed / 4, size_t{4} << 30U);
}

bool may_code_on_a_card(const Treatment& treatment) {
    return treatment.codec == Codec::gpu && treatment.engine.device.kind != DeviceChoice::Kind::cpu;
}

/// More than the cores, since a worker also waits for the disk, and for nvJPEG's kernels.
size_t worker_count(const Treatment& treatment) {
    const size_t cores = tbb::info::default_concurrency();
    return cores + 1 + (may_code_on_a_card(treatment) ? cores / 5 : 0);
}

Plan plan_on_cpu(const PictureJob& job) {
    Stack portable = job.stack();
    make_runnable(portable.steps, Processor::cpu);
    return make_plan(portable, job.source(), Processor::cpu);
}

/// The source, a step's input and its output, at the largest that the picture gets.
size_t working_bytes(const PictureJob& job, const Plan& plan) {
    size_t largest = job.source().bytes();
    for (const Pass& pass : plan) largest = std::max(largest, pass.output.bytes());
    // A blend holds its step's input and its strokes' plane as well.
    return (std::ranges::any_of(job.stack().steps, &Step::is_blended) ? 5 : 3) * largest;
}

/// What lies between the source and the result takes none if it stays on a card, and little if it is made in regions.
size_t host_bytes(const PictureJob& job, bool is_on_a_card) {
    const size_t ends = 3 * std::max(job.source().bytes(), result_info(job.stack(), job.source()).bytes());
    if (is_on_a_card) return ends;
    const Plan plan = plan_on_cpu(job);
    return runs_in_regions(plan) ? ends + Limits::of_a_cpu_run().whole_bytes : std::max(ends, working_bytes(job, plan));
}

PictureJob job_for(const BatchRequest& request, const BatchItem& item, EditFinder& finder,
                   const std::stop_token& stop) {
    const bool is_open = request.open && item.version.isEmpty() && is_same_file(request.open->path, item.input);
    const OpenPicture* open = is_open ? &*request.open : nullptr;
    Treatment treatment = request.treatment;
    treatment.version = item.version;
    if (open == nullptr && !request.applies_sidecars && treatment.edits == OwnEdits::applied)
        treatment.edits = OwnEdits::unstated;
    return {item.input, item.output, std::move(treatment), finder, open, stop};
}

/// Takes the first picture that can be read as typical.
EnginePool batch_engines(const BatchRequest& request, const std::vector<BatchItem>& items, EditFinder& finder,
                         const std::stop_token& stop) {
    EngineOptions options = request.treatment.engine;
    size_t bytes = 0;
    for (const BatchItem& item : items) {
        try {
            const PictureJob job = job_for(request, item, finder, stop);
            options = soonest_engine(request.treatment, job.stack(), job.source(), items.size(), stop);
            bytes = working_bytes(job, plan_on_cpu(job));
            break;
        } catch (const Error&) {
            continue;  // The file is reported when its turn comes.
        }
    }
    return {options, bytes};
}

void make_folder(const QString& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder.toStdString(), error);
    if (error) throw Error("cannot make the folder " + folder.toStdString() + ": " + error.message());
    if (!QFileInfo(folder).isWritable()) throw Error("the folder " + folder.toStdString() + " is read-only");
}

/// Each worker takes one file after another from decoding to encoding, so the stages of different files overlap.
class BatchRun {
public:
    BatchRun(const BatchRequest& request, std::function<void(const BatchReport&)> report, std::stop_token stop)
        : request_(request),
          items_(plan_batch(request)),
          report_(std::move(report)),
          stop_(std::move(stop)),
          head_start_(worker_count(request.treatment), may_code_on_a_card(request.treatment) ? items_.size() : 0,
                      batch_memory() / 4, [this](size_t index) { return loaded_early(items_[index]); }),
          engines_(batch_engines(request, items_, finder_, stop_)),
          is_on_a_card_(engines_.first().processor() == Processor::cuda && request.treatment.engine.memory_cap == 0),
          codec_warning_(codec_warning(request.treatment, engines_.first())) {
        require_variants(request.treatment.stack.steps, engines_.first());
    }

    BatchSummary run() {
        make_folder(request_.output_folder);
        std::vector<std::future<void>> workers(std::min<size_t>(items_.size(), worker_count(request_.treatment)));
        for (auto& worker : workers) worker = std::async(std::launch::async, [this] { work(); });
        for (auto& worker : workers) worker.get();
        summary_.cancelled = static_cast<int>(items_.size()) - summary_.written - summary_.failed;
        return summary_;
    }

private:
    void work() {
        for (size_t index = next_++; index < items_.size() && !stop_.stop_requested(); index = next_++) {
            BatchReport report{.item = items_[index], .total = static_cast<int>(items_.size())};
            try {
                treat(report.item, head_start_.take(index), report.warnings);
            } catch (const Cancelled&) {
                return;
            } catch (const std::bad_alloc&) {
                report.error = report.item.input + ": not enough memory";
            } catch (const std::exception& error) {
                report.error = QString::fromUtf8(error.what());
                if (!report.error.contains(report.item.input) && !report.error.contains(report.item.output)) {
                    report.error.prepend(report.item.input + ": ");
                }
            }
            const std::scoped_lock lock(report_mutex_);
            ++(report.error.isEmpty() ? summary_.written : summary_.failed);
            report.finished = summary_.written + summary_.failed;
            if (report.finished == 1 && !codec_warning_.isEmpty()) report.warnings << codec_warning_;
            if (report_) report_(report);
        }
    }

    PictureJob loaded_early(const BatchItem& item) {
        require_free_name(item);
        PictureJob job = job_for(request_, item, finder_, stop_);
        const Budget::Claim claim(memory_, host_bytes(job, true), stop_);
        job.load(true);
        return job;
    }

    void require_free_name(const BatchItem& item) const {
        if (!request_.overwrite && QFileInfo::exists(item.output)) {
            throw Error(item.output.toStdString() + " exists already, and " +
                        (request_.treatment.is_typed ? "overwriting" : "Replace existing files") + " is off");
        }
    }

    void treat(const BatchItem& item, std::optional<PictureJob> loaded, QStringList& warnings) {
        require_free_name(item);
        PictureJob job = loaded ? std::move(*loaded) : job_for(request_, item, finder_, stop_);
        make_folder(QFileInfo(item.output).path());
        job.check_output();
        const Budget::Claim claim(memory_, host_bytes(job, is_on_a_card_), stop_);
        if (!loaded) job.load(request_.treatment.codec == Codec::gpu && codec_warning_.isEmpty());
        const auto filter = [&](Engine& engine) {
            const Processor before = engine.processor();
            job.filter(engine);
            if (engine.processor() != before)
                warnings << "The CPU took over: " + QString::fromStdString(engine.cpu_reason());
        };
        engines_.lend(filter, stop_);
        // Another batch may be filling the same folder.
        job.save(request_.overwrite);
        warnings += job.take_warnings() + job.losses();
    }

    const BatchRequest& request_;
    std::vector<BatchItem> items_;
    std::function<void(const BatchReport&)> report_;
    std::stop_token stop_;
    HostMemoryReuse memory_reuse_;
    EditFinder finder_;
    Budget memory_{batch_memory()};
    HeadStart head_start_;
    EnginePool engines_;
    bool is_on_a_card_;
    QString codec_warning_;
    std::atomic<size_t> next_ = 0;
    std::mutex report_mutex_;
    BatchSummary summary_;
};

}  // namespace

BatchSummary run_batch(const BatchRequest& request, const std::function<void(const BatchReport&)>& report,
                       const std::stop_token& stop) {
    return BatchRun(request, report, stop).run();
}

}  // namespace warpshop
