#pragma once

#include "gpu/cuda/context.h"

/// NPP is loaded at run time and is no build dependency, so the few types of its interface are stated here.
namespace warpshop::cuda::npp {

struct Size {
    int width;
    int height;
};
struct Point {
    int x;
    int y;
};
struct Rect {
    int x;
    int y;
    int width;
    int height;
};
struct StreamContext {
    cudaStream_t stream;
    int device;
    int multiprocessors;
    int threads_per_multiprocessor;
    int threads_per_block;
    size_t shared_bytes_per_block;
    int major;
    int minor;
    unsigned stream_flags;
    int reserved;
};

inline constexpr int border_replicate = 2;
inline constexpr int mask_3x3 = 200;
inline constexpr int nearest = 1;
inline constexpr int linear = 2;
inline constexpr int cubic = 4;
inline constexpr int lanczos = 16;

inline Size size_of(const ImageView& image) { return {image.info.width, image.info.height}; }
inline Rect rect_of(const ImageView& image) { return {0, 0, image.info.width, image.info.height}; }
inline int step_of(const ImageView& image) { return static_cast<int>(image.pitch); }
/// `nppiSet` becomes `nppiSet_8u_C1R` or `nppiSet_8u_C4R`.
inline std::string name_for(const char* stem, const ImageView& image) {
    return std::string(stem) + (image.info.is_gray() ? "_8u_C1R" : "_8u_C4R");
}

/// Throws Error if this NPP has no such function.
void* find_function(const std::string& name);
StreamContext stream_context(const Context& context);
void check_status(int status, const std::string& name);

/// The arguments must have exactly the types of NPP's declaration.
template <class... Arguments>
void ask(const std::string& name, Arguments... arguments) {
    check_status(reinterpret_cast<int (*)(Arguments...)>(find_function(name))(arguments...), name);
}

/// Calls NAME_Ctx, on the context's stream.
template <class... Arguments>
void query(Context& context, const std::string& name, Arguments... arguments) {
    ask(name + "_Ctx", arguments..., stream_context(context));
}

/// The same, timed as one launch.
template <class... Arguments>
void call(Context& context, const std::string& name, Arguments... arguments) {
    find_function(name + "_Ctx");  // outside the events
    context.timeline().record_launch({.kernel = name}, [&] { query(context, name, arguments...); });
}

/// For the functions that start with a source and its border, a destination and a size.
template <class... Arguments>
void call_with_border(Context& context, const std::string& name, const ImageView& input, const ImageView& output,
                      Arguments... arguments) {
    call(context, name, input.data, step_of(input), size_of(input), Point{0, 0}, output.data, step_of(output),
         size_of(output), arguments..., border_replicate);
}

}  // namespace warpshop::cuda::npp
