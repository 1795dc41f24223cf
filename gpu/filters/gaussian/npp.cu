#include "gpu/cuda/npp.h"
#include "gpu/filters/gaussian/gaussian.h"
#include "gpu/filters/gaussian/taps.h"

namespace warpshop::filters::gaussian {

void run_npp(const Job& job) {
    namespace npp = cuda::npp;
    const std::vector<float> half = taps_of(job.step.number("sigma"));
    std::vector<float> taps(half.rbegin(), half.rend());
    taps.insert(taps.end(), half.begin() + 1, half.end());
    const size_t bytes = taps.size() * sizeof(float);
    std::byte* device_taps = job.gpu->scratch(0, bytes);
    cuda::check(cudaMemcpyAsync(device_taps, taps.data(), bytes, cudaMemcpyHostToDevice, job.gpu->stream()),
                "upload the weights");
    npp::call_with_border(*job.gpu, npp::name_for("nppiFilterGaussAdvancedBorder", job.input), job.input, job.output,
                          static_cast<int>(taps.size()), device_taps);
}

}  // namespace warpshop::filters::gaussian
