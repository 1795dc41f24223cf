#include "gpu/filters/common/plain.h"

#include <algorithm>

#include "gpu/cpu/parallel.h"

namespace warpshop::filters::plain {
namespace {

template <class T>
Color read_as(const ImageView& image, int x, int y) {
    const T* pixel = image.row<T>(y) + static_cast<size_t>(x) * image.info.channels();
    Color color{0, 0, 0, image.info.full_scale()};
    for (int channel = 0; channel < alpha; ++channel) color[channel] = pixel[image.info.is_gray() ? 0 : channel];
    if (image.info.has_alpha) color[alpha] = pixel[alpha];
    return color;
}

template <class T>
void write_as(const ImageView& image, int x, int y, Color color) {
    const double full = image.info.full_scale();
    if (!image.info.has_alpha) color[alpha] = full;
    if (std::is_integral_v<T> && color[alpha] < 0) color = {};
    T* pixel = image.row<T>(y) + static_cast<size_t>(x) * image.info.channels();
    for (int channel = 0; channel < image.info.channels(); ++channel) {
        const double level = color[channel];
        const double rounded = level > 0 ? std::min(std::floor(level + 0.5), full) : 0;
        pixel[channel] = static_cast<T>(std::is_integral_v<T> ? rounded : level);
    }
}

}  // namespace

int inside(int index, int size, Border border) {
    if (border == Border::clamp || size == 1) return std::clamp(index, 0, size - 1);
    if (border == Border::wrap) return (index % size + size) % size;
    const int last = size - 1;
    return last - std::abs(std::abs(index) % (2 * last) - last);
}

Color read(const ImageView& image, int x, int y) {
    x = std::clamp(x, 0, image.info.width - 1);
    y = std::clamp(y, 0, image.info.height - 1);
    Color color{};
    visit_depth(image.info.depth(), [&]<class T>(T) { color = read_as<T>(image, x, y); });
    return color;
}

void fill(const Job& job, const std::function<Color(int, int)>& formula) {
    cpu::for_each_row(job, [&](int y) {
        for (int x = 0; x < job.output.info.width; ++x) {
            visit_depth(job.output.info.depth(), [&]<class T>(T) { write_as<T>(job.output, x, y, formula(x, y)); });
        }
    });
}

Color bicubic_sample(const ImageView& image, Point place) {
    const int left = static_cast<int>(std::floor(place.x - 0.5));
    const int top = static_cast<int>(std::floor(place.y - 0.5));
    Mix<> mix;
    for (int y = top - 1; y <= top + 2; ++y) {
        for (int x = left - 1; x <= left + 2; ++x)
            mix.add(read(image, x, y), catmull_rom(x + 0.5 - place.x) * catmull_rom(y + 0.5 - place.y));
    }
    return mix.mean();
}

void map_oklab(const Job& job, const std::function<OklabOf<double>(const OklabOf<double>&)>& formula) {
    const double full = job.input.info.full_scale();
    const Colors colors = job.step.colors_of(job.input.info);
    const Matrix3 to_roots = inverse(roots_to_oklab);
    const Matrix3 from_cones = inverse(srgb_to_cones * to_srgb(colors.primaries));
    const auto light_of = [&](const OklabOf<double>& color) {
        Triple cones = to_roots * Triple{color.lightness, color.a, color.b};
        for (double& root : cones) root = root * root * root;
        return from_cones * cones;
    };
    fill(job, [&](int x, int y) {
        Color color = read(job.input, x, y);
        if (job.output.info.is_gray()) return color;
        const OklabOf<double> own = oklab_of({color[0] / full, color[1] / full, color[2] / full}, colors);
        const Triple before = light_of(own);
        const Triple after = light_of(formula(own));
        // What lies beyond Oklab's range is kept.
        for (int c = 0; c < alpha; ++c) {
            const double light = to_light(color[c] / full, colors.working_gamma());
            color[c] = full * to_stored(light + after.at(c) - before.at(c), colors.working_gamma());
        }
        return color;
    });
}

void map_colors(const Job& job, const std::function<double(int, double)>& formula) {
    const double full = job.input.info.full_scale();
    fill(job, [&](int x, int y) {
        Color color = read(job.input, x, y);
        for (int channel = 0; channel < alpha; ++channel)
            color[channel] = formula(channel, color[channel] / full) * full;
        return color;
    });
}

double luma(const Color& color, Depth depth, const std::array<int, 3>& weights) {
    const double level = (weights[0] * color[0] + weights[1] * color[1] + weights[2] * color[2]) /
                         (weights[0] + weights[1] + weights[2]);
    return depth == Depth::f32 ? static_cast<float>(level) : std::floor(level + 0.5);
}

double catmull_rom(double distance) {
    const double d = std::abs(distance);
    return d < 1 ? 1.5 * d * d * d - 2.5 * d * d + 1 : -0.5 * d * d * d + 2.5 * d * d - 4 * d + 2;
}

double smoothstep(double start, double end, double value) {
    const double t = std::clamp((value - start) / (end - start), 0.0, 1.0);
    return 3 * t * t - 2 * t * t * t;
}

Blurred::Blurred(const Job& job, std::vector<double> weights, Border border)
    : info_(job.input.info), weights_(std::move(weights)), border_(border), rows_(info_.pixels()) {
    const int radius = static_cast<int>(weights_.size() / 2);
    cpu::for_each_row(job, [&](int y) {
        std::vector<Color> row;
        for (int x = -radius; x < info_.width + radius; ++x) {
            row.push_back(read(job.input, inside(x, info_.width, border), y));
        }
        for (size_t x = 0; x < static_cast<size_t>(info_.width); ++x) {
            Mix<> mix;
            for (size_t tap = 0; tap < weights_.size(); ++tap) mix.add(row[x + tap], weights_[tap]);
            rows_[x * info_.height + y] = mix;
        }
    });
}

Color Blurred::at(int x, int y) const {
    const auto mean = [&](auto mix) {
        int source_y = y - static_cast<int>(weights_.size() / 2);
        for (const double weight : weights_) {
            mix.add(rows_[static_cast<size_t>(x) * info_.height + inside(source_y++, info_.height, border_)], weight);
        }
        return mix.mean();
    };
    // The largest box of 16-bit colour times alpha needs 54 bits to stay exact. Floats must not take that way, as a
    // NaN makes long doubles very slow.
    return info_.depth() == Depth::u16 ? mean(Mix<long double>()) : mean(Mix<>());
}

Blurred gaussian_blurred(const Job& job, double sigma) {
    const int radius = static_cast<int>(std::ceil(3 * sigma));
    std::vector<double> weights;
    for (int offset = -radius; offset <= radius; ++offset) {
        weights.push_back(std::exp(-offset * offset / (2 * sigma * sigma)));
    }
    return {job, weights, Border::clamp};
}

}  // namespace warpshop::filters::plain
