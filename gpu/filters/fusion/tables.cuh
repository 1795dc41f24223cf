#pragma once

#include "gpu/cuda/context.h"

namespace warpshop::filters::fusion {

template <class Formula>
Formula with_tables_on(cuda::Context& gpu, Formula formula) {
    if constexpr (requires { formula.tables(); }) {
        for (LookUpTable* table : formula.tables()) table->entries = gpu.keep(*table);
    }
    return formula;
}

}  // namespace warpshop::filters::fusion
