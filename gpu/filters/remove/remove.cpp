#include "gpu/filters/remove/remove.h"

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::remove {
namespace {

struct HostRunner : CpuRunner {
    using CpuRunner::CpuRunner;

    template <class T>
    static std::vector<T> download(const T* values, size_t count) {
        return {values, values + count};
    }
};

plain::Color plainly_borrowed(const Compose& work, int x, int y, const Move& move) {
    const auto moved = [scale = 1 << work.field.level](int place, int stretch, int shift) {
        return place + ((place + 0.5) * stretch + 1.0 * shift * scale) / Move::unit;
    };
    const Point place{moved(x, move.stretch.x, move.shift.x), moved(y, move.stretch.y, move.shift.y)};
    const plain::Color nearest = plain::read(work.input, static_cast<int>(std::floor(place.x + 0.5)),
                                             static_cast<int>(std::floor(place.y + 0.5)));
    if (!move.stretches()) return nearest;
    plain::Color color{0, 0, 0, nearest[plain::alpha]};
    for (int tap = 0; tap < 16; ++tap) {
        const int column = static_cast<int>(std::floor(place.x)) - 1 + tap % 4;
        const int row = static_cast<int>(std::floor(place.y)) - 1 + tap / 4;
        const plain::Color there = plain::read(work.input, column, row);
        const bool counts = work.hole.contains(column, row) && work.hole.at(column, row) == 0 &&
                            there[plain::alpha] == nearest[plain::alpha];
        const double weight =
            plain::catmull_rom(std::abs(column - place.x)) * plain::catmull_rom(std::abs(row - place.y));
        for (int c = 0; c < 3; ++c) color[c] += weight * (counts ? there : nearest)[c];
    }
    return color;
}

plain::Color plainly_filled(const Compose& work, int x, int y) {
    const Field& field = work.field;
    const int scale = 1 << field.level;
    plain::Mix<> colors;
    plain::Mix<> tints;
    for (int corner = 0; corner < 4; ++corner) {
        const Place patch{x / scale / cell_side - corner % 2, y / scale / cell_side - corner / 2};
        const int number = field.floor.number_of(patch);
        if (number < 0) continue;
        const auto tent = [scale](int place, int origin) {
            return 1 - std::abs((place + 0.5) / scale - origin - cell_side) / cell_side;
        };
        const Place origin = field.floor.origin_of(patch);
        const double weight = std::pow(tent(x, origin.x) * tent(y, origin.y), 2);
        colors.add(plainly_borrowed(work, x, y, field.matches[number].move), weight);
        const auto& tint = field.tints[number].c;
        tints.add({1.0 * tint[0], 1.0 * tint[1], 1.0 * tint[2], 1}, weight);
    }
    plain::Color color = colors.mean();
    const double power = work.shading.is_linear ? 2 : 1;
    const auto raised = [](double value, double exponent) {
        return std::copysign(std::pow(std::abs(value), exponent), value);
    };
    for (int c = 0; c < 3 && color[plain::alpha] > 0; ++c) {
        const double shade = raised(color[c], 1 / power);
        const double added = (tints.mean()[c] / Tint::unit + work.fade_at({x, y}).c[c]) / work.shading.gain;
        color[c] = raised(std::max(shade + added, std::min(shade, 0.0)), power);
    }
    return color;
}

/// Which pieces are chosen is defined by the search alone, so that is shared.
void run_reference(const Job& job) {
    cpu::copy_input(job);
    HostRunner runner(job);
    fill_mask(runner, job, [&](Workspace<HostRunner>& /*space*/, const Compose& work) {
        const Rect& box = work.island;
        const ImageView part = part_of(work.output, Rect::of(work.output.info), box);
        plain::fill({part, part, job.step, nullptr, job.stop}, [&](int column, int row) {
            const int x = box.left + column;
            const int y = box.top + row;
            return work.hole.at(x, y) != 0 ? plainly_filled(work, x, y) : plain::read(work.input, x, y);
        });
    });
}

void run_cpu(const Job& job) {
    cpu::copy_input(job);
    HostRunner runner(job);
    fill_mask(runner, job);
}

}  // namespace

Filter declare() {
    return {
        .id = "remove",
        .label = "Remove",
        .help = "Takes out what its mask covers, and fills the place from the rest of the picture.",
        .group = Group::retouch,
        .takes_scene_light = true,
        .fills_mask = true,
        .keywords = "erase object inpaint content-aware fill patchmatch retouch",
        .hiding = Hiding::removes,
        .parameters = {integer_parameter("seed", "Attempt", "Another number tries another fill.", {0, 0, 999}),
                       integer_parameter("margin", "Margin",
                                         "How far the fill reaches beyond the mask, so that no outline stays.",
                                         {3, 0, 100}, "px")},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "The passes of `tuned`, in bands on all threads.", "remove/remove.h"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "A thread for each place that a patch might borrow from, and for each seam. The CPU "
                              "chooses among them.",
                              "remove/remove.h"),
            },
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::remove
