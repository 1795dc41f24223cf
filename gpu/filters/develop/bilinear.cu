// The textbook demosaic: a colour that a site lacks is the mean of its neighbours that have it. It is quick, and leaves
// zippers and false colour along every edge.
//
//     0 1 2 ... 127 | 0 1 2 ...   a thread a pixel, which reads the 3 by 3 sites around it

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/develop/develop.h"
#include "gpu/filters/develop/sensor.h"

namespace warpshop::filters::develop {
namespace {

struct Bilinear {
    ImageView input;
    ImageView output;
    Sites sites;
    Rect frame;

    __device__ void operator()(int column, int row) const {
        const int x = column + frame.left;
        const int y = row + frame.top;
        Levels pixel{};
        for (int c = 0; c < 3; ++c) {
            const int reach = sites.color_at(x, y) == c ? 0 : 1;
            float sum = 0;
            float count = 0;
            for (int j = y - reach; j <= y + reach; ++j) {
                for (int i = x - reach; i <= x + reach; ++i) {
                    if (sites.color_at(i, j) != c) continue;
                    sum += read_levels(input, sites.inside(i, sites.width), sites.inside(j, sites.height)).c[0];
                    ++count;
                }
            }
            pixel.c[c] = sites.root_of((sum / count - sites.black) * sites.factors[c], sites.limits[c]);
        }
        write_levels(output, column, row, pixel);
    }
};

}  // namespace

void run_bilinear(const Job& job) {
    const Sites sites = sites_of(*job.step.capture.sensor(), job.input.info);
    GpuRunner(job).each("bilinear", job.output.info.width, job.output.info.height, 200,
                        Bilinear{job.input, job.output, sites, frame_of(job.step, job.input.info)});
}

}  // namespace warpshop::filters::develop
