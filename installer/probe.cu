// Compiles only if nvcc accepts its host compiler, and that compiler's C and C++ headers.

#include <cmath>
#include <functional>
#include <stop_token>

__global__ void probe(float* value) { *value = std::sqrt(*value); }
