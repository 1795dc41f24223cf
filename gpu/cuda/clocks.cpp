#include "gpu/cuda/clocks.h"

#include <dlfcn.h>

#include <array>

#include "gpu/cuda/check.h"

namespace warpshop::cuda {
namespace {

constexpr int nvml_multiprocessor_clock = 1;
constexpr int nvml_memory_clock = 2;
/// NVML's reasons: a hardware slowdown, heat (by software, by hardware), and the power supply's brake.
constexpr unsigned long long nvml_slowdowns = 0x08 | 0x20 | 0x40 | 0x80;
/// As in nvbench.
constexpr double throttled_share = 0.75;

/// Whether NVML has the function, and it succeeded.
template <class... Arguments>
bool call_nvml(const char* name, Arguments... arguments) {
    static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    void* function = library == nullptr ? nullptr : dlsym(library, name);
    return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

}  // namespace

std::optional<Clocks> read_clocks(int device) {
    static const bool has_started = call_nvml("nvmlInit_v2");
    // NVML numbers the cards in its own order.
    std::array<char, 32> bus{};
    check(cudaDeviceGetPCIBusId(bus.data(), bus.size(), device), "query the device");
    void* card = nullptr;
    unsigned multiprocessor_mhz = 0;
    unsigned memory_mhz = 0;
    if (!has_started || !call_nvml("nvmlDeviceGetHandleByPciBusId_v2", bus.data(), &card) ||
        !call_nvml("nvmlDeviceGetClockInfo", card, nvml_multiprocessor_clock, &multiprocessor_mhz) ||
        !call_nvml("nvmlDeviceGetClockInfo", card, nvml_memory_clock, &memory_mhz)) {
        return std::nullopt;
    }
    int rated_khz = 0;
    check(cudaDeviceGetAttribute(&rated_khz, cudaDevAttrClockRate, device), "query the device");
    unsigned long long reasons = 0;
    const bool is_slowed =
        call_nvml("nvmlDeviceGetCurrentClocksThrottleReasons", card, &reasons) && (reasons & nvml_slowdowns) != 0;
    return Clocks{static_cast<int>(multiprocessor_mhz), static_cast<int>(memory_mhz),
                  is_slowed || multiprocessor_mhz < throttled_share * rated_khz / 1000};
}

}  // namespace warpshop::cuda
