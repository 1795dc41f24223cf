// A piece of a row is read into floats, goes through every operation while it is in the first-level cache, and is
// written once.

#include "gpu/cpu/parallel.h"
#include "gpu/cpu/rows.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/fusion/program.h"
#include "gpu/filters/fusion/vectors.h"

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

template <int Channels>
class PieceRunner {
public:
    PieceRunner(const Job& job, const Program& program) : job_(job), program_(program) {
        for (const Segment& segment : program.colors) tables_.push_back(make_table<float>(job, segment, colors));
    }

    void operator()(cpu::Piece piece) const {
        cpu::PieceLevels buffer;
        float* levels = buffer.data();
        const int count = piece.count * Channels;
        cpu::read_row(job_.input, piece, levels, {.as_rgba = Channels == 4});
        for (size_t index = 0; index < tables_.size(); ++index) {
            const Segment& segment = program_.colors[index];
            if (segment.table_levels != 0) {
                const auto look_up = [table = tables_[index].data(), stride = segment.table_levels](
                                         int c, float level) { return table[c * stride + static_cast<int>(level)]; };
                map_colors(look_up, levels, count);
                continue;
            }
            const Scales& scales = segment.operations[0].scales;
            std::visit([&](const auto& formula) { apply(formula, scales, levels, count); },
                       segment.operations[0].formula);
            // Writing rounds the last.
            if (scales.output != 1 && index + 1 < tables_.size())
                round_levels(scales.output, color_lanes, levels, count);
        }
        for (const Operation& operation : program_.alpha) {
            apply_linear(std::get<Linear>(operation.formula), Lanes::alpha, levels, count);
            if (operation.scales.output != 1) round_levels(operation.scales.output, Lanes::alpha, levels, count);
        }
        if (job_.output.info.channels() < Channels) {
            for (int x = 0; x < piece.count; ++x) levels[x] = levels[x * Channels];
        }
        cpu::write_row(levels, job_.output, piece);
    }

private:
    static constexpr int colors = Channels == 1 ? 1 : 3;
    static constexpr Lanes color_lanes = Channels == 1 ? Lanes::gray : Lanes::colors;

    template <class Map>
    static void map_colors(Map map, float* levels, int count) {
        for (int i = 0; i < count; i += Channels) {
            for (int c = 0; c < colors; ++c) levels[i + c] = map(c, levels[i + c]);
        }
    }

    template <class Formula>
    static void apply(const Formula& formula, const Scales& scales, float* levels, int count) {
        if constexpr (std::is_same_v<Formula, Linear>) {
            apply_linear(formula, color_lanes, levels, count);
        } else if constexpr (IsTone<Formula>) {
            // Integers never come this way: they are tabulated in doubles.
            apply_tone(formula, color_lanes, levels, count);
        } else if (scales.is_gray) {
            map_colors([formula](int /*c*/, float level) { return formula(level); }, levels, count);
        } else if constexpr (std::is_same_v<Formula, color::Matrix>) {
            apply_matrix(formula, levels, count);
        } else if constexpr (std::is_same_v<Formula, color::Vibrant>) {
            apply_vibrance(formula, levels, count);
        } else {
            for (float* pixel = levels; pixel < levels + count; pixel += Channels) {
                const std::array old{pixel[0], pixel[1], pixel[2]};
                for (int c = 0; c < colors; ++c) pixel[c] = formula(c, old[0], old[1], old[2]);
            }
        }
    }

    const Job& job_;
    const Program& program_;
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
    } else if (stays_gray(stages)) {
        cpu::for_each_piece(job, PieceRunner<1>(job, program));
    } else {
        cpu::for_each_piece(job, PieceRunner<4>(job, program));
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

}  // namespace warpshop::filters::fusion
