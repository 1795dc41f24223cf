#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "gpu/core/image.h"
#include "gpu/core/look_up_table.h"
#include "gpu/cpu/lanes.h"
#include "gpu/cpu/parallel.h"

namespace warpshop::filters {

/// Runs a portable filter on all threads; see portable.h.
class CpuRunner {
public:
    explicit CpuRunner(const Job& job) : job_(job) {}

    template <class Work>
    void each_lane(const char* /*name*/, int columns, int rows, double cost, const Work& work) const {
        cpu::for_each_band(job_, rows, band_rows(columns, cost / 4), [&](int first, int end) {
            cpu::with_lanes([&]<class Real>() {
                // A copy of its own, which no store can be thought to change.
                const Work local = work;
                for (int y = first; y < end; ++y) cpu::for_each_vector<Real>(0, columns, [&](auto x) { local(x, y); });
            });
        });
    }

    template <class Work>
    void each(const char* /*name*/, int columns, int rows, double cost, const Work& work) const {
        cpu::for_each_band(job_, rows, band_rows(columns, cost), [&](int first, int end) {
            // For the compiler to vectorise what it can.
            cpu::with_lanes([&]<class>() {
                for (int y = first; y < end; ++y) {
                    for (int x = 0; x < columns; ++x) work(x, y);
                }
            });
        });
    }

    template <class Work>
    void each_gathering(const char* name, int columns, int rows, double cost, const Work& work) const {
        each(name, columns, rows, cost, work);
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

    static const float* share(const LookUpTable& table) { return table.entries; }

private:
    static int band_rows(int columns, double cost) {
        // Small, so that no thread waits long at the end of a region.
        constexpr double cost_of_a_band = 1e5;
        return static_cast<int>(std::max(cost_of_a_band / cost / columns, 1.0));
    }

    const Job& job_;
    std::map<size_t, Buffer> slots_;
};

}  // namespace warpshop::filters
