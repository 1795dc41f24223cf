#include <bit>

#include "gpu/core/error.h"
#include "gpu/cuda/device.h"
#include "gpu/cuda/module.h"
#include "gpu/cuda/user_code.h"
#include "gpu/cuda/watched_run.h"
#include "gpu/sandbox/descriptor.h"

namespace warpshop::cuda {
namespace {

std::string describe_fault(cudaError_t status) {
    switch (status) {
        case cudaErrorIllegalAddress:
            return "it used an illegal address: an index is far outside a picture, or outside shared memory";
        case cudaErrorMisalignedAddress:
            return "it used a misaligned address: a value must lie at a multiple of its own size";
        case cudaErrorLaunchTimeout:
            return "the desktop's watchdog stopped it for running too long";
        case cudaErrorAssert:
            return "an assert in it failed";
        default:
            return std::string("it crashed: ") + cudaGetErrorString(status);
    }
}

class CudaRunner final : public sandbox::Runner {
public:
    explicit CudaRunner(int device) : backend_(open_backend(device)), context_(*backend_->gpu()) {}

    void load(const std::string& code) override { modules_.emplace_back(code); }

    void share(const sandbox::Order& order) override {
        backend_->release_scratch();
        shared_.reset();
        on_host_.reset();
        if (order.bytes == 0) return;
        if (!order.memory_handle) {
            on_host_ = sandbox::map_shared(sandbox::child_memory, order.bytes);
            shared_ = backend_->allocate(order.bytes);
            return;
        }
        void* data = nullptr;
        check(cudaIpcOpenMemHandle(&data, std::bit_cast<cudaIpcMemHandle_t>(*order.memory_handle),
                                   cudaIpcMemLazyEnablePeerAccess),
              "share memory between processes");
        shared_ = {static_cast<std::byte*>(data),
                   [](std::byte* mapped) { report(cudaIpcCloseMemHandle(mapped), "let go of shared memory"); }};
    }

    sandbox::Reply run(const sandbox::Order& order) override {
        const Module& module = modules_.at(order.program);
        sandbox::Reply reply;
        for (size_t index = 0; index < order.launch_count; ++index) {
            reply.facts.at(index) = module.prepare(context_, order.launches.at(index));
        }
        if (on_host_) context_.copy_and_wait(on_host_.get(), shared_.get(), order.bytes);
        if (order.filling) {
            blaming_the_kernel([&] { reply.findings = run_watched(context_, module, order, shared_.get()); });
        } else {
            // The parent's copies and checks have been through the cache since the last run.
            if (order.cache == CacheState::hot) time_launches(module, order);
            const Timing timing = time_launches(module, order);
            for (size_t index = 0; index < order.launch_count; ++index) {
                reply.milliseconds.at(index) = timing.launches.at(index).milliseconds;
            }
        }
        if (on_host_) context_.copy_and_wait(shared_.get(), on_host_.get(), order.bytes);
        return reply;
    }

private:
    void blaming_the_kernel(const std::function<void()>& queue) {
        const auto wait = [this] {
            const cudaError_t status = cudaStreamSynchronize(context_.stream());
            if (status != cudaSuccess) throw KernelFault(describe_fault(status));
        };
        try {
            queue();
        } catch (const Error&) {
            wait();  // An earlier launch's fault makes the later calls fail.
            throw;
        }
        wait();
    }

    Timing time_launches(const Module& module, const sandbox::Order& order) {
        if (order.cache) backend_->prepare_sample(*order.cache);
        blaming_the_kernel([&] {
            context_.timeline().record_step([&] {
                for (size_t index = 0; index < order.launch_count; ++index) {
                    module.launch(context_, order, index, shared_.get());
                }
            });
        });
        return backend_->finish().back();
    }

    std::unique_ptr<Backend> backend_;
    Context& context_;
    std::vector<Module> modules_;
    Buffer shared_;
    /// Where the card's memory cannot be shared, `shared_` is a copy of this.
    Buffer on_host_;
};

}  // namespace

std::unique_ptr<sandbox::Runner> open_runner(int device) { return std::make_unique<CudaRunner>(device); }

}  // namespace warpshop::cuda
