#pragma once

#include <array>

#include "gpu/core/selection.h"
#include "gpu/select/encoder.h"

namespace warpshop::sam {

/// One of the model's masks.
struct Proposal {
    /// By rows, `outline_side` each way; above 0 inside the object.
    std::vector<float> logits;
    /// The intersection over union that the model expects of it.
    float score = 0;
};
using Proposals = std::array<Proposal, proposal_count>;

/// The prompt encoder and the two-way transformer, which run for each click.
class Decoder {
public:
    Decoder(Workbench& bench, const Weights& weights);

    /// The prompts are fractions of the view.
    Proposals decode(const Features& features, const Prompts& prompts);

private:
    struct AttentionLayers {
        Layer query;
        Layer key;
        Layer value;
        Layer out;
        Layer norm;
    };
    struct Block {
        AttentionLayers among_prompts;
        AttentionLayers to_picture;
        Layer widening;
        Layer narrowing;
        Layer norm;
        AttentionLayers to_prompts;
    };
    using Perceptron = std::array<Layer, 3>;

    AttentionLayers keep_attention(const Weights& weights, const std::string& name, const std::string& norm, int width);
    Perceptron keep_perceptron(const Weights& weights, const std::string& name, int outputs);
    void append_position(Point place, std::vector<float>& values) const;
    Matrix prompt_tokens(const Prompts& prompts);
    /// `stream` is null where the result is not added to anything.
    Matrix attend(const AttentionLayers& layers, const Matrix& queries, const Matrix& keys, const Matrix& values,
                  const Matrix* stream);
    Matrix run(const Perceptron& layers, const Matrix& in);
    Matrix upscaled(const Matrix& picture, const Features& features);

    Workbench& bench_;
    // In host memory.
    std::vector<float> frequencies_;
    std::vector<float> output_tokens_;
    std::vector<float> labels_;
    std::vector<float> last_token_;

    Matrix positions_;
    std::vector<Block> blocks_;
    AttentionLayers last_attention_;
    Layer first_doubling_;
    Layer doubling_norm_;
    Layer second_doubling_;
    std::array<Perceptron, proposal_count> mask_heads_;
    Perceptron score_head_;
    Matrix no_bias_;
};

}  // namespace warpshop::sam
