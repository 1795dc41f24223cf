#include "app/document/sample_picture.h"

#include <QPainter>
#include <QVector3D>
#include <QtConcurrentMap>
#include <cmath>
#include <numeric>

// The scene is 1.5 wide and 1 high, with y pointing down.

namespace warpshop {
namespace {

using Color = QVector3D;

constexpr float waterline = 0.64F;
constexpr float sun_x = 0.97F;
constexpr float sun_y = 0.455F;

/// From 0 to 1.
float random_at(int x, int y) {
    uint32_t bits = static_cast<uint32_t>(x) * 0x9e3779b1U ^ static_cast<uint32_t>(y) * 0x85ebca77U;
    bits = (bits ^ bits >> 15U) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 13U) * 0x297a2d39U;
    return static_cast<float>(bits >> 8U) / (1U << 24U);
}

template <class T>
T mix(T from, T to, float amount) {
    return from + (to - from) * amount;
}

float ease(float from, float to, float value) {
    const float t = std::clamp((value - from) / (to - from), 0.F, 1.F);
    return t * t * (3 - 2 * t);
}

float noise(float x, float y) {
    const float left = std::floor(x);
    const float top = std::floor(y);
    const int column = static_cast<int>(left);
    const int row = static_cast<int>(top);
    const float across = ease(0, 1, x - left);
    return mix(mix(random_at(column, row), random_at(column + 1, row), across),
               mix(random_at(column, row + 1), random_at(column + 1, row + 1), across), ease(0, 1, y - top));
}

enum class Grain { soft, ridged };

float layered_noise(float x, float y, int octaves, Grain grain) {
    float sum = 0;
    float weight = 0.5F;
    for (int octave = 0; octave < octaves; ++octave) {
        const float value = noise(x, y);
        sum += weight * (grain == Grain::soft ? value : 1 - std::abs(2 * value - 1));
        x = std::exchange(y, 1.2F * x + 1.6F * y + 3.7F) * -1.2F + 1.6F * x;
        weight *= 0.5F;
    }
    return sum;
}

float sunlight(float x, float y, float reach) { return std::exp(-std::hypot(x - sun_x, (y - sun_y) * 1.5F) / reach); }

Color sky(float x, float y) {
    Color color = mix(Color(0.09F, 0.15F, 0.33F), Color(0.42F, 0.38F, 0.58F), ease(-0.08F, 0.3F, y));
    color = mix(color, Color(0.96F, 0.58F, 0.46F), ease(0.16F, 0.52F, y));
    color = mix(color, Color(1.F, 0.82F, 0.48F), sunlight(x, y, 0.2F));

    const float distance = 1 / (0.62F - y * 0.85F);
    const float u = (x - 0.8F) * distance * 1.1F + 4;
    const float v = distance * 3.4F;
    const float cloud = layered_noise(u, v, 7, Grain::soft);
    const float lit = ease(-0.1F, 0.1F, cloud - layered_noise(u, v + 0.16F, 4, Grain::soft) - 0.03F);
    const Color glow = mix(Color(0.93F, 0.48F, 0.5F), Color(1.F, 0.86F, 0.55F), sunlight(x, y, 0.3F));
    const Color vapor = mix(color * 0.72F + Color(0.07F, 0.02F, 0.04F), glow, lit * ease(-0.15F, 0.3F, y));
    color = mix(color, vapor, ease(0.46F, 0.7F, cloud) * ease(0.48F, 0.33F, y));
    return color + Color(0.6F, 0.6F, 0.6F) * ease(0.0215F, 0.0195F, std::hypot(x - sun_x, y - sun_y));
}

struct Range {
    float foot;
    float height;
    float frequency;
    float seed;
    Color shade;
    Color haze;
    float relief;

    /// Lower towards the sun, so that a valley opens there.
    float crest(float x) const {
        const float valley = 0.22F + 0.78F * ease(0, 0.55F, std::abs(x - sun_x));
        return foot - height * valley * layered_noise(x * frequency + seed, seed, 9, Grain::ridged);
    }

    Color color(float x, float y) const {
        const float u = x * frequency * 4 + seed + 2 * layered_noise(x * 7, y * 9, 2, Grain::soft);
        const float v = y * frequency * 3;
        const float rock = layered_noise(u, v, 6, Grain::ridged);
        const float slope = (rock - layered_noise(u + 0.04F, v, 6, Grain::ridged)) * std::tanh((sun_x - x) * 6);
        const float altitude = (foot - y) / height;
        const float snow = ease(0.62F, 0.72F, altitude + (rock - 0.4F) * 0.7F);
        const Color surface = mix(shade, Color(0.5F, 0.49F, 0.68F), snow * relief);
        const Color lit =
            mix(surface, Color(1.F, 0.66F, 0.55F), ease(-0.01F, 0.06F, slope) * relief * (0.14F + 0.66F * snow));
        return mix(lit, haze, ease(0.45F, -0.25F, altitude));
    }
};

/// Nearest first.
constexpr std::array<Range, 4> ranges = {{
    {0.638F, 0.075F, 2.6F, 31.3F, {0.07F, 0.09F, 0.16F}, {0.2F, 0.19F, 0.3F}, 0.F},
    {0.615F, 0.15F, 2.2F, 17.9F, {0.15F, 0.16F, 0.29F}, {0.46F, 0.35F, 0.47F}, 0.12F},
    {0.575F, 0.39F, 2.3F, 5.2F, {0.22F, 0.22F, 0.39F}, {0.68F, 0.46F, 0.53F}, 1.F},
    {0.515F, 0.2F, 4.1F, 11.6F, {0.55F, 0.41F, 0.53F}, {0.9F, 0.56F, 0.5F}, 0.25F},
}};

using Crests = std::array<float, ranges.size()>;

Color land_and_sky(float x, float y, const Crests& crests, float pixel) {
    Color color;
    float uncovered = 1;
    for (size_t index = 0; index < ranges.size() && uncovered > 0; ++index) {
        const float cover = ease(-pixel, pixel, y - crests[index]) * uncovered;
        if (cover > 0) color += ranges[index].color(x, y) * cover;
        uncovered -= cover;
    }
    if (uncovered > 0) color += sky(x, y) * uncovered;
    return color + Color(0.55F, 0.33F, 0.1F) * sunlight(x, y, 0.075F);
}

Color water(const QImage& above, float x, float y) {
    const float depth = y - waterline;
    const float distance = 1 / (depth + 0.06F);
    const float ripple = layered_noise((x - 0.75F) * distance * 1.6F, distance * 22, 3, Grain::soft) - 0.44F;
    const auto scale = static_cast<float>(above.height());
    const int column = static_cast<int>((x + ripple * depth * 0.04F) * scale);
    const int row = static_cast<int>((waterline - depth + ripple * (0.004F + depth * 0.13F)) * scale);
    const QColor mirrored = above.pixel(std::clamp(column, 0, above.width() - 1),
                                        std::clamp(row, 0, static_cast<int>(waterline * scale) - 1));
    const Color color(mirrored.redF(), mirrored.greenF() * 0.92F, mirrored.blueF() * 0.9F);
    // The sun stays bright, where dimming would turn it green.
    const float dimming = (0.16F + depth * 1.25F + ripple * 0.14F) * (1 - 0.85F * ease(0.5F, 0.92F, color.y()));
    const Color deep = mix(color, Color(0.04F, 0.1F, 0.19F), dimming);
    return mix(deep, Color(0.7F, 0.52F, 0.55F), 0.4F * std::exp(-depth * 150));
}

void paint_rows(QImage& image, int first, int end, const std::function<Color(int column, float x, float y)>& shade) {
    std::vector<int> rows(end - first);
    std::iota(rows.begin(), rows.end(), first);
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const float pixel = 1.F / static_cast<float>(image.height());
    QtConcurrent::blockingMap(rows, [&](int row) {
        for (int column = 0; column < image.width(); ++column) {
            const Color color = shade(column, static_cast<float>(column) * pixel, static_cast<float>(row) * pixel);
            const float dither = random_at(column, row);
            const auto level = [&](int channel) {
                return std::clamp(static_cast<int>(color[channel] * 255 + dither), 0, 255);
            };
            pixels[static_cast<size_t>(row) * image.width() + column] = qRgb(level(0), level(1), level(2));
        }
    });
}

void paint_pine(QPainter& painter, QPointF foot, double height, int seed) {
    painter.drawPolygon(QPolygonF{foot + QPointF(-0.009, 0.1) * height, foot - QPointF(0, height),
                                  foot + QPointF(0.009, 0.1) * height});
    constexpr int boughs = 120;
    for (int bough = 0; bough < boughs; ++bough) {
        const double down = 0.03 + 0.87 * bough / boughs;
        const double reach = (bough % 2 == 0 ? 1 : -1) * (0.008 + 0.19 * down) * (0.25 + 0.75 * random_at(seed, bough));
        const QPointF root = foot - QPointF(0, height * (1 - down));
        constexpr int sprigs = 14;
        for (int sprig = 0; sprig < sprigs; ++sprig) {
            const double along = static_cast<double>(sprig) / sprigs;
            const QPointF at = root + QPointF(reach * along, std::abs(reach) * along * (0.75 - 0.4 * along)) * height;
            const double hang = (0.008 + 0.03 * down * random_at(bough + seed, sprig)) * (1.2 - along);
            painter.drawPolygon(
                QPolygonF{at, at + QPointF(reach * 0.22, 0.002) * height, at + QPointF(reach * 0.1, hang) * height});
        }
    }
}

void paint_shore(QImage& image) {
    const auto ground = [](float x) { return 0.86F + 0.5F * x * x + 0.04F * layered_noise(x * 14, 2, 6, Grain::soft); };
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(image.height(), image.height());
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(9, 13, 22));
    QPolygonF bank{QPointF(0, 1.1)};
    for (int step = 0; step <= 600; ++step) bank << QPointF(step / 1000.0, ground(static_cast<float>(step) / 1000));
    painter.drawPolygon(bank);

    constexpr std::array<std::pair<float, double>, 6> pines = {
        {{0.015F, 0.42}, {0.095F, 0.56}, {0.17F, 0.36}, {0.245F, 0.43}, {0.315F, 0.22}, {0.375F, 0.13}}};
    int seed = 0;
    for (const auto& [x, height] : pines) paint_pine(painter, {x, ground(x)}, height, seed += 97);
}

}  // namespace

QImage paint_sample(int width) {
    QImage image(width, width * 2 / 3, QImage::Format_RGB32);
    const float pixel = 1.F / static_cast<float>(image.height());
    std::vector<Crests> crests(width);
    for (int column = 0; column < width; ++column) {
        std::transform(ranges.begin(), ranges.end(), crests[column].begin(),
                       [&](const Range& range) { return range.crest(static_cast<float>(column) * pixel); });
    }
    const int shore = static_cast<int>(waterline * static_cast<float>(image.height()));
    paint_rows(image, 0, shore,
               [&](int column, float x, float y) { return land_and_sky(x, y, crests[column], pixel); });
    paint_rows(image, shore, image.height(), [&](int /*column*/, float x, float y) { return water(image, x, y); });
    paint_shore(image);
    return image;
}

}  // namespace warpshop
