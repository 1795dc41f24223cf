// Why it is fast: only the mask's surroundings are read, and the wide search is over a copy in which the hole is a few
// dozen pixels across. Texels are compared four bytes to an instruction.
//
//     patch    0 0 0 0 0 0 1 1 1 1 1 1 ...
//     trial    0 1 2 3 4 5 0 1 2 3 4 5 ...   a thread judges one move for one patch

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/remove/remove.h"

namespace warpshop::filters::remove {
namespace {

class DeviceRunner : public GpuRunner {
public:
    explicit DeviceRunner(const Job& job) : GpuRunner(job), job_(job) {}

    template <class T>
    std::vector<T> download(const T* values, size_t count) const {
        std::vector<T> copy(count);
        job_.gpu->copy_and_wait(reinterpret_cast<const std::byte*>(values), reinterpret_cast<std::byte*>(copy.data()),
                                count * sizeof(T));
        if (job_.stop.stop_requested()) throw Cancelled();
        return copy;
    }

private:
    const Job& job_;
};

}  // namespace

void run_tuned(const Job& job) {
    job.gpu->timeline().record_launch({.kernel = "copy"}, [&] { job.gpu->copy_rows(job.input, job.output); });
    DeviceRunner runner(job);
    fill_mask(runner, job);
}

}  // namespace warpshop::filters::remove
