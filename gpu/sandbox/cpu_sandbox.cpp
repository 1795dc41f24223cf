#include <tbb/info.h>

#include <chrono>
#include <mutex>

#include "gpu/core/pixel.h"
#include "gpu/cpu/parallel.h"
#include "gpu/sandbox/child.h"

namespace warpshop::sandbox {
namespace {

/// A band grows until it takes this long, so that a cancel is heard soon and the time limit suits any picture.
constexpr std::chrono::milliseconds band_time(20);

class CpuSandbox {
public:
    void run(const Job& job, const ProgramPointer& program) {
        const std::scoped_lock lock(mutex_);
        faults_.attempt(job, program, [&] { run_in_child(job, program); });
    }

private:
    void run_in_child(const Job& job, const ProgramPointer& program) {
        if (!child_ || !child_->is_usable()) child_.emplace(-1, memory_.number());
        Order order{.program = child_->load(program), .parameters = pack_parameters(job.step, job.input.info)};
        const Plane input = order.planes[0] = plane_of(job.input.info, 0, job.input.info.row_bytes());
        const Plane output = order.planes[1] =
            plane_of(job.output.info, round_up<size_t>(input.end(), 64), job.output.info.row_bytes());

        resize_memory(memory_, output.end());
        const std::unique_ptr<CpuSandbox, void (*)(CpuSandbox*)> emptier(
            this, [](CpuSandbox* sandbox) { static_cast<void>(ftruncate(sandbox->memory_.number(), 0) == 0); });
        const Buffer shared = map_shared(memory_.number(), output.end());
        child_->tell({.verb = Order::Verb::share, .bytes = output.end()});
        copy_pixels(job.input, {shared.get(), input.pitch, job.input.info});
        run_bands(job, *child_, order);
        copy_pixels({shared.get() + output.offset, output.pitch, job.output.info}, job.output);
    }

    static void run_bands(const Job& job, Child& child, Order& order) {
        const double seconds = time_limit();
        for (int rows = tbb::info::default_concurrency(); order.end_row < job.output.info.height;) {
            cpu::check_stop(job);
            order.first_row = order.end_row;
            order.end_row = std::min(order.first_row + rows, job.output.info.height);
            const auto began = std::chrono::steady_clock::now();
            child.run(order, seconds);
            if (std::chrono::steady_clock::now() - began < band_time) rows = std::min(2 * rows, longest_side);
        }
    }

    std::mutex mutex_;
    Descriptor memory_{open_memory()};
    std::optional<Child> child_;
    FaultMemory faults_;
};

}  // namespace

void run_on_cpu(const Job& job, const ProgramPointer& program) {
    static CpuSandbox sandbox;
    sandbox.run(job, program);
}

}  // namespace warpshop::sandbox
