#pragma once

#include <optional>
#include <stop_token>

#include "gpu/select/workbench.h"

namespace warpshop::sam {

inline constexpr int fine_tokens = 256 * 256;
inline constexpr int coarse_tokens = 64 * 64;
inline constexpr int embedding_width = 256;

/// What the encoder makes of a picture: tokens in Z order, 256, 128 and 64 across.
struct Features {
    Matrix fine;
    Matrix middle;
    Matrix coarse;
};

/// The Hiera transformer and its neck. It runs once for a picture, and is nearly all of the work.
class Encoder {
public:
    Encoder(Workbench& bench, const Weights& weights);

    /// From the view's RGBA bytes in host memory. Throws Cancelled.
    void encode(const std::byte* view, const std::stop_token& stop);
    const Features& features() const { return features_; }

private:
    /// Windows that are no run of tokens, and that reach past the picture.
    struct Windows {
        const int* tokens;
        int places;
        const int* places_of_tokens;
    };
    struct Block {
        /// In tokens of its input; 0 for the whole picture.
        int window;
        int heads;
        Layer first_norm;
        Layer qkv;
        Layer projection;
        Layer second_norm;
        Layer widening;
        Layer narrowing;
        /// Of a block that halves the resolution.
        std::optional<Layer> shortcut;
    };

    Windows keep_windows(int side, int window);
    Matrix run(const Block& block, const Matrix& in);
    Matrix attend(const Block& block, const Matrix& qkv);

    Workbench& bench_;
    Features features_;
    Layer patches_;
    Matrix positions_;
    std::vector<Block> blocks_;
    Windows third_windows_;
    Windows fourth_windows_;
    Layer to_fine_;
    Layer to_middle_;
    Layer from_third_;
    Layer from_fourth_;
    const int* parents_;
};

}  // namespace warpshop::sam
