#include "gpu/filters/heal/patches.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gpu/core/spots.h"

namespace warpshop::filters::heal {
namespace {

Place around(Place center, double distance, double turns) {
    return {center.x + static_cast<int>(std::lround(distance * std::cos(2 * std::numbers::pi * turns))),
            center.y + static_cast<int>(std::lround(distance * std::sin(2 * std::numbers::pi * turns)))};
}

Place pixel_at(Point fractions, const ImageInfo& info) {
    return {static_cast<int>(std::floor(fractions.x * info.width)),
            static_cast<int>(std::floor(fractions.y * info.height))};
}

/// Unless nothing would be left.
template <class T, class IsBad>
void leave_out(std::vector<T>& values, const IsBad& is_bad) {
    if (!std::ranges::all_of(values, is_bad)) std::erase_if(values, is_bad);
}

Patch outline_of(const Spot& spot, const ImageInfo& info) {
    const double longer = std::max(info.width, info.height);
    Patch patch{};
    patch.center = pixel_at(spot.center, info);
    patch.radius = static_cast<float>(std::clamp(spot.radius * longer, 1.0, longer));
    patch.reach = std::max(1.25F * patch.radius, patch.radius + 1);
    const int margin = static_cast<int>(patch.reach);
    patch.begin = {std::max(patch.center.x - margin, 0), std::max(patch.center.y - margin, 0)};
    patch.end = {std::min(patch.center.x + margin + 1, info.width), std::min(patch.center.y + margin + 1, info.height)};
    std::vector<double> all_turns;
    for (int k = 0; k < ring_points; ++k) all_turns.push_back(static_cast<double>(k) / ring_points);
    // Beyond the picture's edge, a point would read the spot itself.
    leave_out(all_turns, [&](double turns) {
        const auto [x, y] = around(patch.center, patch.reach, turns);
        return x < 0 || y < 0 || x >= info.width || y >= info.height;
    });
    for (int k = 0; k < ring_points; ++k) {
        const double turns = all_turns[k * all_turns.size() / ring_points];
        patch.ring[k] = around(patch.center, patch.reach, turns);
        patch.probes[k] = around(patch.center, patch.radius * (k % 4 + 0.5) / 4, turns);
    }
    return patch;
}

/// Three circles of places, without those that leave the picture or meet a spot.
std::vector<Place> shifts_near(const Patch& patch, const std::vector<Patch>& all, const ImageInfo& info) {
    std::vector<Place> shifts;
    for (const double distance : {2.1, 3.0, 4.0}) {
        for (int turn = 0; turn < candidates / 3; ++turn)
            shifts.push_back(around({}, distance * patch.reach, 3.0 * turn / candidates));
    }
    leave_out(shifts, [&](Place shift) {
        return patch.begin.x + shift.x < 0 || patch.begin.y + shift.y < 0 || patch.end.x + shift.x > info.width ||
               patch.end.y + shift.y > info.height;
    });
    for (const Patch& other : all) {
        leave_out(shifts, [&](Place shift) {
            return std::hypot(patch.center.x + shift.x - other.center.x, patch.center.y + shift.y - other.center.y) <
                   patch.reach + other.radius;
        });
    }
    return shifts;
}

}  // namespace

std::vector<Patch> patches_of(const Step& step, const ImageInfo& input) {
    std::vector<Patch> patches;
    std::vector<std::optional<Point>> sources;
    for (const Spot& spot : step.get<Spots>("spots")) {
        const Patch patch = outline_of(spot, input);
        if (patch.begin.x >= patch.end.x || patch.begin.y >= patch.end.y) continue;
        patches.push_back(patch);
        sources.push_back(spot.from);
    }
    for (size_t index = 0; index < patches.size(); ++index) {
        Patch& patch = patches[index];
        const Place from = pixel_at(sources[index].value_or(Point()), input);
        const std::vector<Place> shifts = sources[index]
                                              ? std::vector<Place>{{from.x - patch.center.x, from.y - patch.center.y}}
                                              : shifts_near(patch, patches, input);
        for (size_t candidate = 0; candidate < candidates; ++candidate)
            patch.shifts[candidate] = shifts[candidate % shifts.size()];
    }
    return patches;
}

Rect read_for(const std::vector<Patch>& patches, const Rect& wanted) {
    Rect read = wanted;
    for (const Patch& patch : patches) {
        if (!patch.touched().meets(wanted)) continue;
        const Rect ringed = Rect{patch.center.x, patch.center.y, patch.center.x + 1, patch.center.y + 1}.grown(
            static_cast<int>(patch.reach) + 1);
        read = read.joined(ringed);
        for (const Place shift : patch.shifts) read = read.joined(ringed.mapped(Affine::shift(shift.x, shift.y)));
    }
    return read;
}

std::vector<Patch> patches_in(std::vector<Patch> patches, const Rect& part) {
    std::erase_if(patches, [&part](const Patch& patch) { return !patch.touched().meets(part); });
    const auto move = [&part](Place& place) { place = {place.x - part.left, place.y - part.top}; };
    for (Patch& patch : patches) {
        patch.begin = {std::max(patch.begin.x, part.left), std::max(patch.begin.y, part.top)};
        patch.end = {std::min(patch.end.x, part.right), std::min(patch.end.y, part.bottom)};
        for (Place* place : {&patch.center, &patch.begin, &patch.end}) move(*place);
        std::ranges::for_each(patch.ring, move);
        std::ranges::for_each(patch.probes, move);
    }
    return patches;
}

}  // namespace warpshop::filters::heal
