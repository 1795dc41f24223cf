#pragma once

#include "gpu/core/pixel_map.h"
#include "gpu/filters/common/bicubic.h"
#include "gpu/filters/perspective/keystone.h"

namespace warpshop::filters::perspective {

template <class K>
struct Project {
    BicubicInput<K> input;
    ImageView output;
    PixelMap to_input;
    int left;
    int top;

    WARPSHOP_HD void operator()(int x, int y) const {
        const PlaceOf<float> place = to_input(x + left, y + top);
        write_levels_of<typename K::Sample>(output, x, y, input.sample(0, 0, place.x, place.y));
    }
};

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const PixelMap to_input(Affine::shift(-0.5, -0.5) * Warp(Keystone::of(job.step).to_input(job.whole_input())));
    visit_kind(job.input.info, [&]<class K>(K) {
        runner.each_gathering("perspective", job.output.info.width, job.output.info.height, 300,
                              Project<K>{BicubicInput<K>(job), job.output, to_input, job.left, job.top});
    });
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::perspective
