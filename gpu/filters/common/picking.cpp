#include "gpu/filters/common/picking.h"

#include <algorithm>

#include "gpu/core/pixel.h"
#include "gpu/cpu/parallel.h"

namespace warpshop::filters {

Picking Picking::part_for(const Job& job) const {
    const auto part = [](const std::vector<int>& all, int first, int count, int origin) {
        std::vector<int> places(all.begin() + first, all.begin() + first + count);
        for (int& place : places) place -= origin;
        return places;
    };
    return {part(columns, job.left, job.output.info.width, job.input_place().left),
            part(rows, job.top, job.output.info.height, job.input_place().top)};
}

void run_on_cpu(const Job& job, const Picking& picking) {
    const Picking part = picking.part_for(job);
    cpu::for_each_row(job, [&](int y) {
        visit_pixel(job.input.info, [&]<class P>(P) {
            const P* row = job.input.row<P>(part.rows[y]);
            std::ranges::transform(part.columns, job.output.row<P>(y), [row](int x) { return row[x]; });
        });
    });
}

}  // namespace warpshop::filters
