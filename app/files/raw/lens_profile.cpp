#include "app/files/raw/lens_profile.h"

#include <lensfun.h>

#include <mutex>

#include "app/files/metadata/exiv2.h"
#include "app/files/owned.h"
#include "gpu/core/least_squares.h"
#include "gpu/sandbox/child.h"

namespace warpshop {
namespace {

constexpr int probes = 24;

template <class T>
void free_list(const T** list) {
    lf_free(static_cast<void*>(list));
}

/// lensfun changes the locale as it reads and searches.
std::mutex lensfun_mutex;

const lfDatabase& lens_database() {
    static const std::unique_ptr<const lfDatabase> database = [] {
        auto loaded = std::make_unique<lfDatabase>();
        // The tarball brings the files. Without any, no lens is found.
        const std::filesystem::path own = sandbox::helper_program().parent_path() / "../share/warpshop/lenses";
        if (loaded->Load() != LF_NO_ERROR) loaded->LoadDirectory(own.c_str());
        return loaded;
    }();
    return *database;
}

/// Null unless only one lens fits, as a wrong correction is worse than none.
const lfLens* find_lens(const lfCamera& camera, const std::string& name, float focal_length) {
    // By lensfun's custom, a mount that takes no other lens begins with a small letter.
    const bool is_built_in = camera.Mount != nullptr && std::islower(static_cast<unsigned char>(*camera.Mount)) != 0;
    if (!is_built_in && name.empty()) return nullptr;
    const Owned<const lfLens*, free_list<lfLens>> found(
        lens_database().FindLenses(&camera, nullptr, is_built_in ? nullptr : name.c_str()));
    const lfLens* best = nullptr;
    for (const lfLens* const* next = found.get(); next != nullptr && *next != nullptr; ++next) {
        const lfLens& lens = **next;
        if (focal_length < 0.97F * lens.MinFocal || focal_length > 1.03F * lens.MaxFocal) continue;
        // A built-in lens's other entries are for converters that are screwed on.
        if (is_built_in && (best == nullptr || std::strlen(lens.Model) < std::strlen(best->Model))) best = &lens;
        if (is_built_in) continue;
        if (best != nullptr && lens.Score == best->Score && std::strcmp(lens.Model, best->Model) != 0) return nullptr;
        if (best == nullptr) best = &lens;
    }
    return best;
}

/// On 35 mm film, or 0. It shows where the camera used only a part of its sensor.
float equivalent_focal_length(const Exif* exif) {
    if (exif == nullptr) return 0;
    const auto field = exif->fields.findKey(Exiv2::ExifKey("Exif.Photo.FocalLengthIn35mmFilm"));
    return field == exif->fields.end() || field->count() == 0 ? 0 : field->toFloat();
}

Bend bend_through(const std::function<double(double)>& reached_from) {
    // A little beyond the corners, which the picture may be scaled to show.
    constexpr double farthest = 1.1;
    LeastSquares equations(Bend::terms);
    for (int probe = 1; probe <= probes; ++probe) {
        const double distance = farthest * probe / probes;
        std::array<double, Bend::terms> powers{};
        for (int term = 0; term < Bend::terms; ++term) powers.at(term) = std::pow(distance, term + 1);
        equations.add(powers, reached_from(distance));
    }
    Bend bend;
    std::ranges::copy(equations.solve(), bend.factors.begin());
    return bend;
}

}  // namespace

std::array<double, 3> stops_through(const std::function<double(double)>& gain_at) {
    LeastSquares equations(3);
    for (int probe = 1; probe <= probes; ++probe) {
        const double square = 1.0 * probe / probes;
        equations.add(std::array{square, square * square, square * square * square},
                      std::log2(gain_at(std::sqrt(square))));
    }
    const std::vector<double> stops = equations.solve();
    return {stops[0], stops[1], stops[2]};
}

std::optional<LensProfile> look_up_lens(const Shot& shot, const std::string& lens_name, const Exif* exif,
                                        const Rect& frame) {
    if (!(shot.focal_length > 0)) return std::nullopt;
    const std::scoped_lock lock(lensfun_mutex);
    const Owned<const lfCamera*, free_list<lfCamera>> cameras(
        lens_database().FindCamerasExt(shot.make.c_str(), shot.model.c_str()));
    const lfCamera* camera = cameras ? *cameras : nullptr;
    // The search also finds the models whose names hold this one's.
    if (camera == nullptr || !QString(camera->Model).endsWith(shot.model.c_str(), Qt::CaseInsensitive))
        return std::nullopt;
    const lfLens* lens = find_lens(*camera, lens_name, shot.focal_length);
    if (lens == nullptr) return std::nullopt;

    constexpr float far_away = 1000;
    const float stated_crop = equivalent_focal_length(exif) / shot.focal_length;
    lfModifier modifier(lens, stated_crop > 1.15F * camera->CropFactor ? stated_crop : camera->CropFactor,
                        frame.width(), frame.height());
    const int known = modifier.Initialize(
        lens, LF_PF_F32, shot.focal_length, shot.f_number, far_away, 1, lens->Type,
        LF_MODIFY_DISTORTION | LF_MODIFY_TCA | (shot.f_number > 0 ? LF_MODIFY_VIGNETTING : 0), false);
    if (known == 0) return std::nullopt;
    // lensfun counts from the first pixel's centre.
    const Point middle{(frame.width() - 1) / 2.0, (frame.height() - 1) / 2.0};
    const auto towards_corner = [middle](double distance) {
        return std::pair(static_cast<float>(middle.x * (1 + distance)), static_cast<float>(middle.y * (1 + distance)));
    };
    LensProfile profile{{frame.left + middle.x + 0.5, frame.top + middle.y + 0.5}, std::hypot(middle.x, middle.y)};
    for (size_t c = 0; c < 3 && (known & (LF_MODIFY_DISTORTION | LF_MODIFY_TCA)) != 0; ++c) {
        profile.bends.at(c) = bend_through([&](double distance) {
            const auto [x, y] = towards_corner(distance);
            std::array<float, 6> places{};
            modifier.ApplySubpixelGeometryDistortion(x, y, 1, 1, places.data());
            return std::hypot(places.at(2 * c) - middle.x, places.at(2 * c + 1) - middle.y) / profile.unit;
        });
        if (!profile.bends.at(c).keeps_order()) return std::nullopt;
    }
    if ((known & LF_MODIFY_VIGNETTING) == 0) return profile;
    profile.stops = stops_through([&](double distance) {
        const auto [x, y] = towards_corner(distance);
        alignas(16) std::array<float, 4> pixel{1, 1, 1, 1};
        modifier.ApplyColorModification(pixel.data(), x, y, 1, 1, LF_CR_4(RED, GREEN, BLUE, UNKNOWN), 0);
        return std::clamp(pixel[1], 0.1F, 100.F);
    });
    return profile;
}

}  // namespace warpshop
