#include "benchmark/opencv_peer.h"

#include <tbb/task_arena.h>

#include <opencv2/imgproc.hpp>

#include "gpu/core/error.h"
#include "gpu/core/filter.h"
#include "gpu/filters/gaussian/taps.h"
#include "gpu/filters/resize/resize.h"
#include "gpu/filters/rotate/geometry.h"

namespace warpshop {
namespace {

cv::Mat matrix_of(const ImageView& view) {
    return {view.info.height, view.info.width, CV_8UC(view.info.channels()), view.data, view.pitch};
}

cv::Size square_of(int radius) { return {2 * radius + 1, 2 * radius + 1}; }

/// spatialGradient makes both derivatives in one pass, which is quicker than two calls of Sobel.
std::function<void()> sobel_job(const cv::Mat& from, const cv::Mat& to, double scale) {
    return [=, across = cv::Mat(), down = cv::Mat(), part = cv::Mat()]() mutable {
        cv::spatialGradient(from, across, down, 3, cv::BORDER_REPLICATE);
        cv::convertScaleAbs(across, part, scale);
        cv::convertScaleAbs(down, to, scale);
        cv::add(part, to, to);
    };
}

}  // namespace

std::string opencv_version() { return CV_VERSION; }

std::function<void()> opencv_job(const Step& step, const ImageView& input, const ImageView& output) {
    cv::setNumThreads(tbb::this_task_arena::max_concurrency());
    const cv::Mat from = matrix_of(input);
    const cv::Mat to = matrix_of(output);
    const std::string& id = step.filter->id;
    if (id == "sobel") return sobel_job(from, to, step.number("scale"));
    if (id == "box") {
        return [=] { cv::blur(from, to, square_of(step.integer("radius")), {-1, -1}, cv::BORDER_REPLICATE); };
    }
    if (id == "median") return [=] { cv::medianBlur(from, to, square_of(step.integer("radius")).width); };
    if (id == "gaussian") {
        const double sigma = step.number("sigma");
        const cv::Size taps = square_of(filters::gaussian::radius_of(sigma));
        return [=] { cv::GaussianBlur(from, to, taps, sigma, sigma, cv::BORDER_REPLICATE); };
    }
    if (id == "rotate") {
        const auto [x, y, cosine, sine] = filters::rotate::geometry_of(step, input.info, output.info);
        const cv::Matx23d map(cosine, -sine, x, sine, cosine, y);
        return [=] {
            cv::warpAffine(from, to, map, to.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_CONSTANT,
                           {0, 0, 0, 255});
        };
    }
    if (id == "resize") {
        // OpenCV's Lanczos has 8 taps at any scale: when halving, that is less work than our 12, and it aliases.
        const bool lanczos = step.choice<filters::resize::Kernel>("filter") == filters::resize::Kernel::lanczos3;
        return [=] { cv::resize(from, to, to.size(), 0, 0, lanczos ? cv::INTER_LANCZOS4 : cv::INTER_LINEAR); };
    }
    throw UsageError("OpenCV has no call for " + id);
}

}  // namespace warpshop
