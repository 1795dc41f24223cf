#include "gpu/filters/overlay/overlay.h"

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::overlay {
namespace {

template <void (*Put)(const Job&, const Placed&)>
void run_with(const Job& job) {
    Put(job, placed(job.step, job.whole_input()));
}

ImageInfo output(const Step& step, const ImageInfo& input) {
    const auto* stamp = step.get<Asset>("file").as<Stamp>();
    return stamp == nullptr || stamp->info().is_gray() ? input : as_rgba(input);
}

}  // namespace

Frame Frame::of(const Step& step, const ImageInfo& input, Point size) {
    const Point center{step.number("x") * input.width, step.number("y") * input.height};
    size = {std::max(std::round(size.x), 1.0), std::max(std::round(size.y), 1.0)};
    if (step.number("angle") != 0) return {center, size, step.number("angle")};
    return {{std::round(center.x - size.x / 2) + size.x / 2, std::round(center.y - size.y / 2) + size.y / 2}, size};
}

size_t Placed::sheet() const {
    const int halvings = std::ilogb(stamp->info().width / frame.size.x);
    return std::min<size_t>(std::max(halvings, 0), stamp->sheets().size() - 1);
}

Point Placed::scale() const {
    const double shrunk = std::ldexp(1, -static_cast<int>(sheet()));
    return {shrunk * stamp->info().width / frame.size.x, shrunk * stamp->info().height / frame.size.y};
}

Rect Placed::bounds() const {
    return Rect{-1, -1, 1, 1}.mapped(frame.to_picture() * Affine::scale(frame.size.x / 2 + 1, frame.size.y / 2 + 1));
}

std::vector<Parameter> with_place(Parameter content, std::vector<Parameter> others) {
    others.insert(others.begin(),
                  {std::move(content),
                   real_parameter("x", "X", "Its middle, as a fraction of the input's width.", {0.5, -0.5, 1.5}),
                   real_parameter("y", "Y", "Its middle, as a fraction of the input's height.", {0.5, -0.5, 1.5})});
    others.push_back(real_parameter("angle", "Angle", "Counter-clockwise.", {0, -180, 180}, "°"));
    return others;
}

Placed placed(const Step& step, const ImageInfo& input) {
    const auto& asset = step.get<Asset>("file");
    const auto* stamp = asset.as<Stamp>();
    if (stamp == nullptr) return {};
    const double width = step.number("width") * input.width;
    return {{asset.content, stamp},
            Frame::of(step, input, {width, width * stamp->info().height / stamp->info().width})};
}

void put_on_plainly(const Job& job, const Placed& placed) {
    if (!placed.stamp) return lay_over_plainly(job, {}, [](Point) { return plain::Color{}; });
    const Stamp::Sheet sheet = placed.stamp->sheets()[placed.sheet()];
    const Point size = placed.frame.size;
    const Point scale = placed.scale();
    const double stretch = std::clamp(scale.x, 1.0, 2.0);
    const Affine from_corner = Affine::shift(size.x / 2, size.y / 2) * placed.frame.to_picture().inverse();
    lay_over_plainly(job, placed.stamp->info().colors, [&](Point place) {
        const Point own = from_corner(place);
        const auto share = [](double at, double length) {
            return std::clamp(std::min(at, length - at) + 0.5, 0.0, 1.0);
        };
        const double inside = share(own.x, size.x) * share(own.y, size.y);
        if (inside == 0) return plain::Color{};
        const Point at{own.x * scale.x, own.y * scale.y};
        const auto weight = [&](int index, double to) {
            return plain::catmull_rom(std::min(std::abs(index + 0.5 - to) / stretch, 2.0));
        };
        plain::Color sums{};
        double weights = 0;
        for (int y = static_cast<int>(at.y) - 6; y < at.y + 6; ++y) {
            for (int x = static_cast<int>(at.x) - 6; x < at.x + 6; ++x) {
                const size_t row = std::clamp(y, 0, sheet.height - 1);
                const auto& texel =
                    placed.stamp->texels()[sheet.first + row * sheet.width + std::clamp(x, 0, sheet.width - 1)];
                const double both = weight(x, at.x) * weight(y, at.y);
                for (int c = 0; c < 4; ++c) sums[c] += both * texel.c[c];
                weights += both;
            }
        }
        if (sums[3] <= 0) return plain::Color{};
        for (int c = 0; c < 3; ++c) sums[c] = std::clamp(sums[c] / sums[3], 0.0, 1.0);
        sums[3] = inside * std::min(sums[3] / weights / 65535, 1.0);
        return sums;
    });
}

void put_on_cpu(const Job& job, const Placed& placed) { run(CpuRunner(job), job, placed); }

Filter declare() {
    static const AssetKind pictures{"Picture", "", size_t{1} << 30U, [](std::string_view file) {
                                        return std::any(Stamp(application().decode(file).view()));
                                    }};
    return {
        .id = "overlay",
        .label = "Overlay",
        .help = "Puts another picture on this one.",
        .group = Group::marks,
        .needs_application = true,
        .keywords = "watermark logo signature layer paste place insert image sticker collage",
        .parameters =
            with_place({.id = "file",
                        .label = "File",
                        .help = "The picture. With none, nothing changes.",
                        .type = ParameterType::asset,
                        .default_value = Asset(),
                        .asset = &pictures},
                       {real_parameter("width", "Width", "As a fraction of the input's width.", {0.25, 0.001, 4})}),
        .variants =
            {
                reference_variant(run_with<put_on_plainly>),
                cpu_variant(run_with<put_on_cpu>, "The passes of `tuned`, in bands of rows on all threads.",
                            "overlay/overlay.h"),
                tuned_variant(WARPSHOP_KERNEL(run_with<put_on_gpu>),
                              "A copy, then a thread a pixel of the picture's box.", "overlay/overlay.h"),
            },
        .output = output,
        .needs = same_place,
        .tolerance = tolerance_of_layers,
    };
}

}  // namespace warpshop::filters::overlay
