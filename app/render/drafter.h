#pragma once

#include "app/render/sides.h"
#include "app/render/small_copy.h"

namespace warpshop {

/// Makes only what the view shows, on the CPU: from the source itself at 100% and beyond, and else from a copy that has
/// at least two thirds of the screen's resolution.
class Drafter {
public:
    struct Draft {
        /// Valid until the next call.
        ScenePictures pictures;
        /// What the steps that had to run would take at full size.
        double predicted_ms = 0;
        /// The view leaves nothing out.
        bool is_whole = false;
    };

    Drafter();

    /// Whether a draft costs so little beside the exact frame that it is worth making just for its prediction.
    static bool is_cheap_for(const ImageInfo& source);
    /// The view's `fit` must have been worked out. Nothing if the steps make no sense at the smaller size.
    std::optional<Draft> run(const Scene& scene, const std::stop_token& stop);
    Presenter& presenter() const { return *presenter_; }
    void clear();

private:
    std::unique_ptr<Backend> cpu_;
    std::unique_ptr<Presenter> presenter_;
    Pipeline pipeline_;
    std::weak_ptr<const Image> source_;
    std::shared_ptr<const Image> copy_;
    double factor_ = 0;
};

}  // namespace warpshop
