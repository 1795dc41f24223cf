#pragma once

#include "gpu/core/filter.h"

namespace warpshop::masks {

/// Paints strokes into a gray32f plane. The job's input holds the first `skipped` of them, and is null if that is none.
struct Painting {
    Strokes strokes;
    size_t skipped = 0;
    MaskSpace space;
    /// Every stroke has its full strength out to its radius.
    bool solid = false;

    /// The plane is the same however much of it came with the input.
    friend bool operator==(const Painting& one, const Painting& other) {
        return one.space == other.space && one.solid == other.solid && one.strokes == other.strokes;
    }
};

void run_on_cpu(const Job& job, const Painting& painting);
void run_on_gpu(const Job& job, const Painting& painting);

}  // namespace warpshop::masks
