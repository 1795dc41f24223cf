#pragma once

#include "gpu/present/presenter.h"

namespace warpshop::cuda {

/// Only in a build with CUDA.
std::unique_ptr<Presenter> make_presenter(Context& gpu);

}  // namespace warpshop::cuda
