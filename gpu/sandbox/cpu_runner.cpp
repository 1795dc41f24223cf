#include <dlfcn.h>
#include <tbb/parallel_for.h>

#include <list>

#include "gpu/sandbox/descriptor.h"
#include "gpu/sandbox/protocol.h"

namespace warpshop::sandbox {
namespace {

class CpuRunner final : public Runner {
public:
    void load(const std::string& code) override {
        // It stays open, as the loader would take a later library with the same number for this one.
        const int file = files_.emplace_back(checked(memfd_create("filter", 0), "load a filter")).number();
        checked(static_cast<int>(write(file, code.data(), code.size())), "load a filter");
        void* library = dlopen(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_NOW | RTLD_LOCAL);
        void* entry = library == nullptr ? nullptr : dlsym(library, cpu_entry);
        if (entry == nullptr) throw KernelFault(std::string("it cannot be loaded: ") + dlerror());
        entries_.push_back(reinterpret_cast<Entry>(entry));
    }

    void share(const Order& order) override { shared_ = map_shared(child_memory, order.bytes); }

    Reply run(const Order& order) override {
        const PlaneArgument input(order.planes[0], shared_.get());
        const PlaneArgument output(order.planes[1], shared_.get());
        const Entry entry = entries_.at(order.program);
        tbb::parallel_for(order.first_row, order.end_row,
                          [&](int y) { entry(&input, &output, order.parameters.data(), y); });
        return {};
    }

private:
    using Entry = void (*)(const PlaneArgument* input, const PlaneArgument* output, const void* parameters, int y);

    std::list<Descriptor> files_;
    std::vector<Entry> entries_;
    Buffer shared_;
};

}  // namespace

std::unique_ptr<Runner> open_cpu_runner() { return std::make_unique<CpuRunner>(); }

}  // namespace warpshop::sandbox
