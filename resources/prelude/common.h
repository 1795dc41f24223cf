// What every user's file begins with, under NVRTC and under the C++ compiler.

#ifdef __CUDACC_RTC__
using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned int;
using int64_t = long;
using uint64_t = unsigned long;
#define M_PI 3.14159265358979323846
#define INFINITY __int_as_float(0x7f800000)
#endif
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;

#define WARPSHOP_ARITHMETIC(op)                                                                      \
    __device__ inline float4 operator op(float4 a, float4 b) {                                       \
        return make_float4(a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w);                          \
    }                                                                                                \
    __device__ inline float4 operator op(float4 a, float b) { return a op make_float4(b, b, b, b); } \
    __device__ inline float4 operator op(float a, float4 b) { return make_float4(a, a, a, a) op b; } \
    __device__ inline float4& operator op##=(float4& a, float4 b) { return a = a op b; }             \
    __device__ inline float4& operator op##=(float4& a, float b) { return a = a op b; }
WARPSHOP_ARITHMETIC(+)
WARPSHOP_ARITHMETIC(-)
WARPSHOP_ARITHMETIC(*)
WARPSHOP_ARITHMETIC(/)
__device__ inline float4 operator-(float4 a) { return make_float4(-a.x, -a.y, -a.z, -a.w); }

/// A parameter of the type `points`.
struct Points {
    int count;
    struct {
        float x;
        float y;
    } at[16];
};

/// Fractions of full scale.
struct Color {
    float red, green, blue;
};

/// Fractions of the input's sides, and of its longer side. A spot that names no source has its own centre there.
struct Spots {
    int count;
    struct {
        float x, y, radius, from_x, from_y;
    } at[100];
};

namespace warpshop {
// The helpers that users are likely to write themselves stay in here.
__device__ inline int clamp_index(int index, int size) { return index < 0 ? 0 : index < size ? index : size - 1; }
}  // namespace warpshop

/// Pixels of type T in rows that are `pitch` bytes apart.
template <class T>
struct Image {
    T* data;
    size_t pitch;
    int width;
    int height;
    /// gray8, gray16, gray32f, rgba8, rgba16 and rgba32f are 0 to 5.
    int format;
    bool has_alpha;
    /// Of the step's input, if the header asks for one.
    unsigned long long texture;

    __device__ T* row(int y) const { return (T*)((const char*)data + y * pitch); }
    /// Outside the picture, the nearest pixel inside.
    __device__ T& at(int x, int y) const {
        return row(warpshop::clamp_index(y, height))[warpshop::clamp_index(x, width)];
    }
};

/// A filter's input in any format, as fractions of full scale. Gray reads as opaque RGB.
class Picture {
public:
    const int width;
    const int height;

    __device__ explicit Picture(Image<const char> pixels)
        : width(pixels.width), height(pixels.height), pixels_(pixels) {}

    /// Outside the picture, the nearest pixel inside.
    __device__ float4 at(int x, int y) const {
        const char* row = pixels_.row(warpshop::clamp_index(y, height));
        x = warpshop::clamp_index(x, width);
        switch (pixels_.format) {
            case 3:
                return colors(((const uchar4*)row)[x], 1.f / 255);
            case 4:
                return colors(((const ushort4*)row)[x], 1.f / 65535);
            case 5:
                return ((const float4*)row)[x];
            case 0:
                return gray(((const uchar*)row)[x] * (1.f / 255));
            case 1:
                return gray(((const ushort*)row)[x] * (1.f / 65535));
            default:
                return gray(((const float*)row)[x]);
        }
    }

    /// Bilinear. At whole numbers it gives what `at` gives.
    __device__ float4 sample(float x, float y) const {
        x = x > 0 ? (x < width - 1 ? x : width - 1) : 0;
        y = y > 0 ? (y < height - 1 ? y : height - 1) : 0;
        const int left = (int)x;
        const int top = (int)y;
        return between(between(at(left, top), at(left + 1, top), x - left),
                       between(at(left, top + 1), at(left + 1, top + 1), x - left), y - top);
    }

private:
    template <class Pixel>
    __device__ static float4 colors(Pixel pixel, float unit) {
        return make_float4(pixel.x, pixel.y, pixel.z, pixel.w) * unit;
    }
    __device__ static float4 gray(float value) { return make_float4(value, value, value, 1); }
    __device__ static float4 between(float4 a, float4 b, float part) { return part == 0 ? a : a + (b - a) * part; }

    Image<const char> pixels_;
};
