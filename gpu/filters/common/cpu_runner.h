#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "gpu/core/image.h"
#include "gpu/cpu/parallel.h"

namespace warpshop::filters {

/// Runs a portable filter on all threads; see portable.h.
class CpuRunner {
public:
    explicit CpuRunner(const Job& job) : job_(job) {}

    template <class Work>
    void each(const char* /*name*/, int columns, int rows, double cost, const Work& work) const {
        constexpr double cost_of_a_band = 1e6;
        const int band_rows = static_cast<int>(std::max(cost_of_a_band / cost / columns, 1.0));
        cpu::for_each_band(
            job_, rows, band_rows, [&work, columns ](int first, int end) __attribute__((flatten)) {
                // A copy of its own, which no store can be thought to change.
                const Work local = work;
                for (int y = first; y < end; ++y) {
                    for (int x = 0; x < columns; ++x) local(x, y);
                }
            });
    }

    template <class T>
    T* scratch(size_t slot, size_t count) {
        return reinterpret_cast<T*>((slots_[slot] = allocate_host(count * sizeof(T))).get());
    }

    template <class T>
    const T* upload(size_t slot, const std::vector<T>& values) {
        T* const copy = scratch<T>(slot, values.size());
        std::ranges::copy(values, copy);
        return copy;
    }

private:
    const Job& job_;
    std::map<size_t, Buffer> slots_;
};

}  // namespace warpshop::filters
