#include <algorithm>

#include "gpu/cpu/rows.h"
#include "gpu/masks/blend.h"
#include "gpu/masks/mixing.h"

namespace warpshop::masks {
namespace {

Levels levels_at(const cpu::PieceLevels& levels, int x) {
    const float* pixel = levels.data() + ptrdiff_t{4} * x;
    return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

class PieceBlender {
public:
    PieceBlender(const Job& job, const Blending& blending)
        : job_(job),
          blending_(blending),
          shapes_(place_shapes(blending.mask, blending.space)),
          mixer_(blending.mode, job.input.info, job.output.info) {}

    void operator()(cpu::Piece piece) const {
        cpu::PieceLevels levels;
        cpu::read_row(job_.input, piece, levels.data(), {.as_rgba = true});
        cpu::PieceLevels weights;
        weigh(piece, levels, weights.data());
        if (blending_.weights_only) {
            for (int x = 0; x < piece.count; ++x) levels[x] = weights[x] * full_scale<uint8_t>;
        } else {
            mix(piece, weights.data(), levels);
        }
        cpu::write_row(levels.data(), job_.output, piece);
    }

private:
    void weigh(cpu::Piece piece, const cpu::PieceLevels& input, float* weights) const {
        std::fill_n(weights, piece.count, shapes_.empty() ? 1 : shapes_.front().start());
        const ImageView* next_plane = job_.others.data();
        const int left = job_.left + piece.x;
        const int y = job_.top + piece.y;
        for (const PlacedShape& listed : shapes_) {
            const float* painted = listed.form == Form::brush ? (next_plane++)->row<float>(piece.y) + piece.x : weights;
            listed.visit_form([&, shape = listed, mixer = mixer_](auto form) {
                for (int x = 0; x < piece.count; ++x) {
                    const Rgb color = mixer.fractions_of(levels_at(input, x));
                    weights[x] =
                        shape.combined(weights[x], shape.template weight<form.value>(left + x, y, color, painted[x]));
                }
            });
        }
    }

    void mix(cpu::Piece piece, const float* weights, cpu::PieceLevels& levels) const {
        cpu::PieceLevels filtered;
        cpu::read_row(job_.others.back(), piece, filtered.data(), {.as_rgba = true});
        const auto opacity = static_cast<float>(blending_.opacity);
        const Mixer mixer = mixer_;
        const bool is_gray = job_.output.info.is_gray();
        for (int x = 0; x < piece.count; ++x) {
            const Levels mixed = mixer(levels_at(levels, x), levels_at(filtered, x), weights[x] * opacity);
            if (is_gray) {
                levels[x] = mixed.red;
            } else {
                std::ranges::copy(std::array{mixed.red, mixed.green, mixed.blue, mixed.alpha},
                                  levels.begin() + ptrdiff_t{4} * x);
            }
        }
    }

    const Job& job_;
    const Blending& blending_;
    std::vector<PlacedShape> shapes_;
    Mixer mixer_;
};

}  // namespace

void run_on_cpu(const Job& job, const Blending& blending) { cpu::for_each_piece(job, PieceBlender(job, blending)); }

}  // namespace warpshop::masks
