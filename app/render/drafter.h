#pragma once

#include "app/render/sides.h"
#include "app/render/small_copy.h"

namespace warpshop {

/// Runs a scene on a shrunken copy of its source, on the CPU.
class Drafter {
public:
    struct Draft {
        /// Valid until the next call.
        ScenePictures pictures;
        /// What the steps that had to run would take at full size.
        double predicted_ms = 0;
    };

    Drafter();

    /// Whether a draft costs so little beside the exact frame that it is worth making just for its prediction.
    static bool is_cheap_for(const ImageInfo& source);
    /// Nothing if the steps make no sense at the smaller size.
    std::optional<Draft> run(const Scene& scene, const std::stop_token& stop);
    Presenter& presenter() const { return *presenter_; }
    void clear();

private:
    void shrink(const std::shared_ptr<const Image>& source, const std::stop_token& stop);

    std::unique_ptr<Backend> cpu_;
    std::unique_ptr<Presenter> presenter_;
    Pipeline pipeline_;
    std::weak_ptr<const Image> source_;
    std::shared_ptr<const SmallCopy> copy_;
};

}  // namespace warpshop
