#include <algorithm>

#include "gpu/cpu/lanes.h"
#include "gpu/cpu/parallel.h"
#include "gpu/masks/trails.h"

namespace warpshop::masks {
namespace {

constexpr int tile_width = 128;
constexpr int tile_height = 32;

class TilePainter {
public:
    TilePainter(const Job& job, const MaskSpace& space, const cpu::Tile& tile)
        : job_(job), to_plane_(space.from_picture), box_{tile.x, tile.y, tile.x + tile.width, tile.y + tile.height} {}

    void paint(const Trails& trails) {
        copy_earlier_strokes();
        const Trail* open = nullptr;
        for (const Trail& trail : trails.list) {
            if (!trail.reach.meets(box_)) continue;
            cpu::check_stop(job_);
            if (open != nullptr && open->stroke != trail.stroke) lay_down(open->erases);
            open = &trail;
            for (int leg = trail.first_leg; leg < trail.end_leg; ++leg) {
                if (trails.legs[leg].reach.meets(box_)) legs_.push_back(&trails.legs[leg]);
            }
        }
        if (open != nullptr) lay_down(open->erases);
    }

private:
    void copy_earlier_strokes() const {
        for (int y = box_.top; y < box_.bottom; ++y) {
            float* row = job_.output.row<float>(y) + box_.left;
            if (job_.input.data == nullptr) {
                std::fill_n(row, box_.width(), 0.F);
            } else {
                std::copy_n(job_.input.row<float>(y) + box_.left, box_.width(), row);
            }
        }
    }

    /// Of the legs from `first` on. Halving the box leaves few that can be the strongest somewhere in it.
    void gather_strongest(const Rect& box, size_t first) {
        constexpr int smallest_side = 16;
        constexpr size_t few_legs = 2;
        const int width = box.width();
        const int height = box.height();
        const Patch patch = Patch::around(to_plane_, job_.left + box.left, job_.top + box.top, width, height);
        const size_t end = legs_.size();
        bounds_.clear();
        for (size_t index = first; index < end; ++index) bounds_.push_back(legs_[index]->strength_over(patch));
        const auto surest = std::ranges::max_element(bounds_, {}, &StrengthBounds::least);
        for (size_t index = first; index < end; ++index) {
            const StrengthBounds& own = bounds_[index - first];
            if (own.most > surest->least || (&own == &*surest && own.most > 0)) legs_.push_back(legs_[index]);
        }
        if (legs_.size() - end <= few_legs || std::max(width, height) <= smallest_side) {
            for (size_t index = end; index < legs_.size(); ++index) gather(*legs_[index], box);
        } else if (width > height) {
            gather_strongest({box.left, box.top, box.left + width / 2, box.bottom}, end);
            gather_strongest({box.left + width / 2, box.top, box.right, box.bottom}, end);
        } else {
            gather_strongest({box.left, box.top, box.right, box.top + height / 2}, end);
            gather_strongest({box.left, box.top + height / 2, box.right, box.bottom}, end);
        }
        legs_.resize(end);
    }

    void gather(const Leg leg, const Rect& box) {
        const PixelMap to_plane = to_plane_;
        const int first = std::max(leg.reach.left, box.left) - box_.left;
        const int end = std::min(leg.reach.right, box.right) - box_.left;
        const int left = job_.left + box_.left;
        cpu::with_lanes([&]<class Real>() {
            for (int y = std::max(leg.reach.top, box.top); y < std::min(leg.reach.bottom, box.bottom); ++y) {
                float* row = strengths_[y - box_.top].data();
                cpu::for_each_vector<Real>(first, end, [&](auto x) {
                    write_at(row, x, at_least(leg.strength_at(to_plane(x + left, job_.top + y)), read_at(row, x)));
                });
            }
        });
    }

    void lay_down(bool erases) {
        gather_strongest(box_, 0);
        legs_.clear();
        for (int y = box_.top; y < box_.bottom; ++y) {
            float* row = job_.output.row<float>(y) + box_.left;
            const float* strengths = strengths_[y - box_.top].data();
            for (int x = 0; x < box_.width(); ++x) row[x] = laid_down(row[x], strengths[x], erases);
        }
        strengths_ = {};
    }

    const Job& job_;
    PixelMap to_plane_;
    Rect box_;
    /// Those of the stroke in hand that touch the tile, and after them the lists of ever smaller boxes.
    std::vector<const Leg*> legs_;
    std::vector<StrengthBounds> bounds_;
    /// Of the stroke that is being gathered.
    std::array<std::array<float, tile_width>, tile_height> strengths_{};
};

}  // namespace

void run_on_cpu(const Job& job, const Painting& painting) {
    const Trails trails(painting, job);
    cpu::for_each_tile(job, tile_width, tile_height,
                       [&](const cpu::Tile& tile) { TilePainter(job, painting.space, tile).paint(trails); });
}

}  // namespace warpshop::masks
