#include <complex>
#include <numbers>

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"

namespace warpshop::filters::mixer {
namespace {

constexpr std::array aspects{"hue", "saturation", "luminance"};

double setting(const Step& step, size_t band, size_t aspect) {
    return step.number(std::string(bands.at(band % band_count).id) + '_' + aspects.at(aspect));
}

double plain_way_round(double a, double b) {
    const double share = a / (std::abs(a) + std::abs(b) + 1e-9);
    return b < 0 ? 3 + share : 1 - share;
}

/// The first band comes again after the last.
double middle_of(size_t band) {
    const double hue = bands.at(band % band_count).hue * std::numbers::pi / 180;
    return plain_way_round(std::cos(hue), std::sin(hue)) + (band < band_count ? 0 : 4);
}

void run_reference(const Job& job) {
    std::array<Triple, band_count> settings{};
    for (size_t index = 0; index < aspects.size() * band_count; ++index)
        settings.at(index / 3).at(index % 3) = setting(job.step, index / 3, index % 3);
    plain::map_oklab(job, [&](const OklabOf<double>& color) {
        const std::array shares = shares_of(color);
        Triple mean{};
        for (size_t band = 0; band < band_count; ++band) {
            for (size_t aspect = 0; aspect < mean.size(); ++aspect)
                mean.at(aspect) += shares.at(band) * settings.at(band).at(aspect);
        }
        const auto [hue, saturation, luminance] = mean;
        std::complex<double> chroma(color.a, color.b);
        const double gain = 1 + luminance / 4 * std::norm(chroma) / (std::norm(chroma) + 0.03 * 0.03);
        chroma *= gain * (1 + saturation) * std::polar(1.0, 2 * std::atan(0.27 * hue));
        return OklabOf<double>{gain * color.lightness, chroma.real(), chroma.imag()};
    });
}

PointFormula formula(const Step& step, const ImageInfo& input) {
    Remix remix{.mover = {step.colors_of(input), input.full_scale()}, .first_middle = static_cast<float>(middle_of(0))};
    for (size_t band = 0; band < band_count; ++band) {
        Remix::Passage& passage = remix.passages[band];
        const double width = middle_of(band + 1) - middle_of(band);
        passage = {static_cast<float>(1 / width), static_cast<float>(-middle_of(band) / width), {}};
        for (size_t aspect = 0; aspect < aspects.size(); ++aspect) {
            passage.rises[aspect] = static_cast<float>(setting(step, band + 1, aspect) - setting(step, band, aspect));
            remix.of_first_band[aspect] = static_cast<float>(setting(step, 0, aspect));
        }
    }
    return {remix};
}

std::vector<Parameter> parameters() {
    std::vector<Parameter> list;
    for (const std::string aspect : aspects) {
        for (size_t band = 0; band < band_count; ++band) {
            const std::string id = bands.at(band).id;
            const std::string help = aspect == "hue"
                                         ? std::string("Towards ") + bands.at((band + band_count - 1) % band_count).id +
                                               " below 0, and " + bands.at((band + 1) % band_count).id + " above."
                                     : aspect == "saturation" ? "At -1 it turns gray."
                                                              : "Darker below 0, and brighter above.";
            list.push_back(real_parameter((id + '_').append(aspect).c_str(),
                                          (bands.at(band).label + (' ' + aspect)).c_str(), help.c_str(), {0, -1, 1}));
        }
    }
    return list;
}

}  // namespace

std::array<double, band_count> shares_of(const OklabOf<double>& color) {
    double place = plain_way_round(color.a, color.b);
    if (place < middle_of(0)) place += 4;
    size_t band = 0;
    while (band + 1 < band_count && place >= middle_of(band + 1)) ++band;
    std::array<double, band_count> shares{};
    const double of_next = plain::smoothstep(middle_of(band), middle_of(band + 1), place);
    shares.at(band) = 1 - of_next;
    shares.at((band + 1) % band_count) = of_next;
    return shares;
}

Filter declare() {
    return {
        .id = "mixer",
        .label = "Colour Mixer",
        .help = "Changes the hue, saturation and luminance of one colour, and leaves the others.",
        .group = Group::color,
        .keywords = "hsl color selective sky skin",
        .parameters = parameters(),
        .variants = fusion::variants_of_pixel_formula(run_reference, "mixer/point.h"),
        .formula = formula,
        .tolerance = through_oklab,
    };
}

}  // namespace warpshop::filters::mixer
