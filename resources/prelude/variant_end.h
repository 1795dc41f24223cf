// Follows a user's variant. The mangled name of an instance of `pixel_bytes` tells the sizes of a kernel's pixels.

namespace warpshop {

template <class Kernel>
struct Signature {
    static_assert(sizeof(Kernel*) == 0,
                  "a kernel takes (Image<const T> in, Image<U> out, Parameters p), and perhaps Image<const S> source");
    static constexpr int input = 0;
    static constexpr int output = 0;
};

template <class In, class Out>
struct Signature<void(Image<In>, Image<Out>, Parameters)> {
    static constexpr int input = sizeof(In);
    static constexpr int output = sizeof(Out);
};

template <class In, class Out, class Source>
struct Signature<void(Image<In>, Image<Out>, Parameters, Image<Source>)>
    : Signature<void(Image<In>, Image<Out>, Parameters)> {};

template <int Input, int Output>
__global__ void pixel_bytes() {}

}  // namespace warpshop
