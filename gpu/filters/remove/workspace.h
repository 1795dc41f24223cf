#pragma once

#include <vector>

#include "gpu/core/pixel.h"
#include "gpu/filters/remove/layout.h"

namespace warpshop::filters::remove {

/// Makes a list's places into rows.
template <class Work>
struct InRows {
    static constexpr int columns = 128;
    int count;
    Work work;

    WARPSHOP_HD void operator()(int x, int y) const {
        if (y * columns + x < count) work(y * columns + x);
    }
};

/// A runner that hands out its slots in turn, and runs passes over lists. Beyond what portable.h asks of it, the runner
/// has `download(values, count)`, which waits for the passes.
template <class Runner>
struct Workspace {
    Runner& runner;
    size_t next_slot = 0;

    template <class T>
    T* allocate(size_t count) {
        return runner.template scratch<T>(next_slot++, count);
    }

    template <class T>
    Plane<T> plane(int width, int height) {
        return {allocate<T>(static_cast<size_t>(width) * height), width, height};
    }

    template <class T>
    const T* upload(const std::vector<T>& values) {
        return runner.upload(next_slot++, values);
    }

    template <class Work>
    void each(const char* name, int count, double cost, const Work& work) {
        constexpr int columns = InRows<Work>::columns;
        runner.each(name, columns, divide_up(count, columns), cost, InRows<Work>{count, work});
    }

    template <class T, class Work>
    void each(const char* name, const Plane<T>& plane, double cost, const Work& work) {
        runner.each(name, plane.width, plane.height, cost, work);
    }
};

}  // namespace warpshop::filters::remove
