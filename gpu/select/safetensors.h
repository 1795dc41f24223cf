#pragma once

#include <functional>
#include <string>
#include <vector>

namespace warpshop::sam {

/// Gives the values of the tensor with this name, which has so many. Throws Error.
using Weights = std::function<std::vector<float>(const std::string& name, size_t count)>;

/// The float32 tensors in the bytes of a safetensors file. Throws Error.
Weights read_safetensors(std::string content);

}  // namespace warpshop::sam
