#pragma once

#include "gpu/core/filter.h"
#include "gpu/core/image.h"

namespace warpshop {

/// What keeps more of a kernel's threads from being resident on a multiprocessor.
enum class OccupancyLimit { none, block_size, registers, shared_memory };

struct LaunchTiming {
    std::string kernel;
    double milliseconds = 0;
    /// The rest is 0 where unknown: on the CPU, and inside NPP.
    int threads = 0;
    int64_t blocks = 0;
    int registers = 0;
    size_t shared_bytes = 0;
    /// Resident threads over the most that a multiprocessor holds.
    double occupancy = 0;
    OccupancyLimit limit = OccupancyLimit::none;
    /// How many blocks the whole device runs at once: one wave.
    int resident_blocks = 0;
    /// Of a thread: spilled registers, and arrays that no register can hold.
    size_t local_bytes = 0;
};

struct Clocks {
    int multiprocessor_mhz = 0;
    int memory_mhz = 0;
    /// The card was held well below its rated clock, or reported that heat or its power supply slowed it.
    bool throttled = false;
};

struct Timing {
    /// `cuda` for the sum of the launches' event times, `cpu` for wall time.
    Processor processor = Processor::cpu;
    double milliseconds = 0;
    std::vector<LaunchTiming> launches = {};
};

enum class CacheState { cold, hot };

/// Where pictures live and steps run. One thread uses it at a time, and it outlives its buffers.
class Backend {
public:
    virtual ~Backend() = default;

    /// The card's name, or `CPU`.
    virtual std::string name() const = 0;
    virtual Processor processor() const = 0;
    /// The program has no machine code for this card, so the driver takes seconds over each filter's first run.
    virtual bool compiles_on_first_use() const { return false; }
    /// CUDA's number for the card.
    virtual int index() const { return 0; }
    /// 90 for sm_90; 0 for the CPU.
    virtual int architecture() const { return 0; }
    /// At this moment. Nothing where they cannot be read.
    virtual std::optional<Clocks> clocks() { return std::nullopt; }
    /// Null where the buffers are host memory.
    virtual cuda::Context* gpu() = 0;

    virtual size_t pitch(const ImageInfo& info) const = 0;
    /// Throws OutOfDeviceMemory, or Error on the host.
    virtual Buffer allocate(size_t bytes) = 0;
    virtual size_t available_bytes() const = 0;
    /// Frees the working memory that variants keep between runs.
    virtual void release_scratch() = 0;
    /// Both wait for the copy to end.
    virtual void upload(const ImageView& host, const ImageView& resident) = 0;
    virtual void download(const ImageView& resident, const ImageView& host) = 0;
    /// Starts a copy between resident views, which is not timed.
    virtual void copy_part(const ImageView& from, const ImageView& to) { copy_pixels(from, to); }

    /// Starts a job between resident views, and adds one Timing. A GPU backend takes a filter's CPU variants too.
    virtual void start(const Variant& variant, Job job) = 0;
    void run(const Step& step, const Variant& variant, const ImageView& input, const ImageView& output,
             const std::stop_token& stop) {
        start(variant, {input, output, step, nullptr, stop});
    }
    /// Starts a plain copy between resident buffers, and adds one Timing.
    virtual void copy(const std::byte* from, std::byte* to, size_t bytes) = 0;
    /// Readies the next run for timing: empties the cache if `cold`, and keeps a GPU busy while launches are queued.
    virtual void prepare_sample(CacheState cache) = 0;
    /// Waits for all that was started, and hands over the Timings since the last call, in order.
    virtual std::vector<Timing> finish() = 0;
};

}  // namespace warpshop
