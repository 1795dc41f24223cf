// A piece of a row is read into planes of floats, goes through every operation while it is in the first-level cache,
// and is written once.

#include <utility>
#include "gpu/cpu/lanes.h"
#include "gpu/cpu/parallel.h"
#include "gpu/cpu/rows.h"
#include "gpu/cpu/scratch.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/fusion/program.h"

namespace warpshop::filters::fusion {
namespace {

/// One run of levels for each colour.
template <class T>
std::vector<T> make_table(const Job& job, const Segment& segment, int colors) {
    const int levels = segment.table_levels;
    std::vector<T> table(static_cast<size_t>(colors) * levels);
    cpu::for_each_band(job, colors * levels, 4096, [&](int first, int end) {
        for (int index = first; index < end; ++index) {
            table[index] = static_cast<T>(table_entry(segment, index / levels, index % levels));
        }
    });
    return table;
}

/// For a program that is one table, from a format to the same one.
template <class P>
void look_up_samples(const Job& job, const Segment& segment) {
    using T = typename P::Sample;
    constexpr int levels = static_cast<int>(full_scale<T>) + 1;
    const std::vector<T> table = make_table<T>(job, segment, P::colors);
    cpu::for_each_row(job, [&job, entries = table.data()](int y) {
        const P* input = job.input.row<P>(y);
        P* output = job.output.row<P>(y);
        const T* const local_entries = entries;
        for (int x = 0, width = job.output.info.width; x < width; ++x) {
            const P pixel = input[x];
            for (int c = 0; c < P::channels; ++c) {
                output[x].c[c] = c < P::colors ? local_entries[c * levels + static_cast<int>(pixel.c[c])] : pixel.c[c];
            }
        }
    });
}

class PieceRunner {
public:
    PieceRunner(const Job& job, const Program& program, bool is_gray)
        : job_(job), program_(program), colors_(is_gray ? 1 : 3) {
        for (const Segment& segment : program.colors) tables_.push_back(make_table<float>(job, segment, colors_));
    }

    void operator()(cpu::Piece piece) const {
        Planes planes;  // NOLINT(*-member-init): the first sweep fills it.
                        // The next piece is fetched while there is arithmetic to do.
        const std::byte* ahead =
            job_.input.row(piece.y) + static_cast<size_t>(piece.x + piece.count) * job_.input.info.pixel_bytes();
        ptrdiff_t unfetched = ptrdiff_t{cpu::piece_pixels} * job_.input.info.pixel_bytes();
        const auto sweep = [&](const auto& work) {
            cpu::with_lanes([&]<class Real>() {
                const auto local = work;
                const std::byte* next = ahead;
                const ptrdiff_t bytes = unfetched > 0 ? Real::count * ptrdiff_t{8} : 0;
                for (int x = 0, count = piece.count; x < count; x += Real::count, next += bytes) {
                    cpu::prefetch(next, bytes);
                    local(typename Real::Columns{x, Real::count});
                }
                unfetched -= next - std::exchange(ahead, next);
            });
        };
        const auto within_picture = [piece](auto x) {
            return decltype(x){piece.x + x.first, std::min(x.count, piece.count - x.first)};
        };
        sweep([&planes, within_picture, input = job_.input, y = piece.y](auto x) {
            const auto levels = read_levels(input, within_picture(x), y);
            for (int c = 0; c < 4; ++c) write_at(planes.c[c], x, levels.c[c]);
        });
        for (size_t index = 0; index < tables_.size(); ++index) {
            const Segment& segment = program_.colors[index];
            if (segment.table_levels == 0) {
                std::visit(
                    [&](const auto& formula) { apply(formula, segment.operations[0].scales, piece, planes, sweep); },
                    segment.operations[0].formula);
                continue;
            }
            for (int c = 0; c < colors_; ++c) {
                sweep([plane = planes.c[c], table = tables_[index].data() + ptrdiff_t{c} * segment.table_levels](
                          auto x) { write_at(plane, x, look_up(table, read_at(plane, x))); });
            }
        }
        for (const Operation& operation : program_.alpha)
            map_plane(std::get<Linear>(operation.formula), 0, operation.scales, planes.c[3], sweep);
        sweep([&planes, within_picture, output = job_.output, y = piece.y](auto x) {
            write_levels(
                output, within_picture(x), y,
                {{read_at(planes.c[0], x), read_at(planes.c[1], x), read_at(planes.c[2], x), read_at(planes.c[3], x)}});
        });
    }

private:
    struct alignas(64) Planes {
        /// A little longer, so that they do not share sets of the cache.
        float c[4][cpu::piece_pixels + 16];
    };

    /// A tone is of floats here: integers are tabulated in doubles.
    template <class Formula, class Sweep>
    static void map_plane(const Formula& formula, int channel, Scales scales, float* plane, const Sweep& sweep) {
        sweep([&formula, channel, scales, plane](auto x) {
            write_at(plane, x, rounded_level(formula(channel, read_at(plane, x)), scales.output));
        });
    }

    template <class Formula, class Sweep>
    void apply(const Formula& formula, Scales scales, cpu::Piece piece, Planes& planes, const Sweep& sweep) const {
        if constexpr (IsPerChannel<Formula>) {
            for (int c = 0; c < colors_; ++c) map_plane(formula, c, scales, planes.c[c], sweep);
        } else if constexpr (Shades<Formula>) {
            sweep([formula, scales, &planes, left = job_.left + piece.x, y = job_.top + piece.y](auto x) {
                const auto gain = formula(place_of(x + left), static_cast<float>(y));
                for (int c = 0; c < 3; ++c)
                    write_at(planes.c[c], x, rounded_level(read_at(planes.c[c], x) * gain, scales.output));
            });
        } else if constexpr (TakesPixels<Formula>) {
            if (scales.makes_gray) return;
            sweep([&formula, scales, &planes](auto x) {
                std::array levels{read_at(planes.c[0], x), read_at(planes.c[1], x), read_at(planes.c[2], x)};
                formula(levels.data());
                for (int c = 0; c < 3; ++c) write_at(planes.c[c], x, rounded_level(levels[c], scales.output));
            });
        } else if (scales.is_gray) {
            for (int c = 0; c < colors_; ++c)
                map_plane([&formula](int, const auto& gray) { return formula(gray); }, c, scales, planes.c[c], sweep);
        } else {
            sweep([formula, scales, &planes](auto x) {
                const std::array old{read_at(planes.c[0], x), read_at(planes.c[1], x), read_at(planes.c[2], x)};
                for (int c = 0; c < 3; ++c)
                    write_at(planes.c[c], x, rounded_level(formula(c, old[0], old[1], old[2]), scales.output));
            });
        }
    }

    const Job& job_;
    const Program& program_;
    int colors_;
    /// One for each segment; empty for those that are not tabulated.
    std::vector<std::vector<float>> tables_;
};

}  // namespace

void run_on_cpu(const Job& job, const Stages& stages) {
    const Program program = compile(stages, Processor::cpu);
    const Segment& first = program.colors.front();
    if (program.colors.size() == 1 && first.table_levels != 0 && program.alpha.empty() &&
        job.input.info.format == job.output.info.format) {
        visit_pixel(job.input.info, [&]<class P>(P) { look_up_samples<P>(job, first); });
    } else {
        cpu::for_each_piece(job, PieceRunner(job, program, stays_gray(stages)));
    }
}

void run_alone_on_cpu(const Job& job) { run_on_cpu(job, {{job.step, job.input.info, job.output.info}}); }

std::vector<Variant> variants_of_formula(void (*run_reference)(const Job&)) {
    return {reference_variant(run_reference),
            cpu_variant(run_alone_on_cpu,
                        "Integer pictures look each level up in a table, on all threads; floats go a vector at a time.",
                        "fusion/cpu.cpp"),
            tuned_variant(WARPSHOP_KERNEL(run_alone_on_gpu),
                          "Wide, coalesced loads and stores. An 8-bit picture looks each level up in a table.",
                          "fusion/tones.cu")};
}

std::vector<Variant> variants_of_pixel_formula(void (*run_reference)(const Job&), const char* source) {
    return {reference_variant(run_reference),
            cpu_variant(run_alone_on_cpu, "A vector of pixels at a time, on all threads.", source),
            tuned_variant(WARPSHOP_KERNEL(run_alone_on_gpu),
                          "Wide, coalesced loads and stores, which hide the arithmetic.", source)};
}

}  // namespace warpshop::filters::fusion
