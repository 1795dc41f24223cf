#pragma once

#include <array>

#include "gpu/core/filter.h"

/// Users' code runs in a child process, since a faulting kernel ruins CUDA for its whole process.
namespace warpshop::sandbox {

inline constexpr size_t most_launches = 8;
inline constexpr size_t most_parameter_bytes = 2048;
/// The function that a user's filter has on the CPU.
inline constexpr const char* cpu_entry = "warpshop_rows";

/// One launch. It reads what the one before it wrote.
struct Kernel {
    std::string name;
    std::string symbol;
    /// Of a pixel, by the kernel's own types; 0 for a filter, which takes every format.
    int input_bytes = 0;
    int output_bytes = 0;
    std::array<int, 2> block = {32, 8};
    std::array<int, 2> pixels_per_thread = {1, 1};
    /// Unless 0, the grid is one row of so many blocks, whatever the picture's size.
    int blocks = 0;
    int shared_bytes = 0;
};

/// How a texture over a step's input is read.
enum class TextureFilter { none, nearest, linear };

/// A user's file, compiled.
struct Program {
    /// The file's name, for messages.
    std::string name;
    /// Machine code or PTX for a GPU; a shared library for the CPU.
    std::string code;
    std::vector<Kernel> kernels;
    TextureFilter texture = TextureFilter::none;
};

using ProgramPointer = std::shared_ptr<const Program>;

/// Runs a filter. Any thread may call it. Throws KernelFault or Cancelled.
void run_on_cpu(const Job& job, const ProgramPointer& program);

}  // namespace warpshop::sandbox
