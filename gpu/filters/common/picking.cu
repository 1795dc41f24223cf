#include "gpu/filters/common/gather.cuh"
#include "gpu/filters/common/picking.h"

namespace warpshop::filters {
namespace {

struct Listed {
    const int* columns;
    const int* rows;

    __device__ int source_x(int x) const { return columns[x]; }
    __device__ int source_y(int y) const { return rows[y]; }
};

}  // namespace

void run_on_gpu(const Job& job, const Picking& picking) {
    const Picking part = picking.part_for(job);
    gather(*job.gpu, "pick", job.input, job.output,
           Listed{job.gpu->upload(0, part.columns), job.gpu->upload(1, part.rows)});
}

}  // namespace warpshop::filters
