#include "app/batch/batch.h"

namespace warpshop {

BatchSummary run_batches(const std::vector<BatchRequest>& requests,
                         const std::function<void(const BatchReport&)>& report, const std::stop_token& stop) {
    if (requests.size() == 1) return run_batch(requests.front(), report, stop);
    int total = 0;
    for (const BatchRequest& request : requests) total += static_cast<int>(plan_batch(request).size());
    BatchSummary all;
    const auto report_as_one = [&](BatchReport file) {
        file.finished += all.written + all.failed;
        file.total = total;
        report(file);
    };
    for (const BatchRequest& request : requests) {
        if (stop.stop_requested()) break;
        const BatchSummary one = run_batch(request, report_as_one, stop);
        all.written += one.written;
        all.failed += one.failed;
    }
    all.cancelled = total - all.written - all.failed;
    return all;
}

}  // namespace warpshop
