#include "gpu/select/decoder.h"

#include <numbers>

#include "gpu/select/formulas.h"

namespace warpshop::sam {
namespace {

constexpr float decoder_epsilon = 1e-5F;
constexpr int decoder_heads = 8;
constexpr int mask_channels = 32;
// The places among the output tokens. Of the model's four masks, the first is not among its proposals.
constexpr int score_token = 1;
constexpr int first_proposal_token = 3;

enum class Label { outside, inside, first_corner, second_corner };

/// A transposed convolution of 2 by 2 gives each token's four children, which follow each other in Z order.
Layer keep_doubling(Workbench& bench, const Weights& weights, const std::string& name, size_t inputs, size_t outputs) {
    const std::vector<float> stored = weights(name + ".weight", inputs * outputs * 4);
    const std::vector<float> bias = weights(name + ".bias", outputs);
    std::vector<float> turned(stored.size());
    std::vector<float> biases(4 * outputs);
    for (size_t row = 0; row < biases.size(); ++row) {
        biases[row] = bias[row % outputs];
        for (size_t input = 0; input < inputs; ++input)
            turned[row * inputs + input] = stored[(input * outputs + row % outputs) * 4 + row / outputs];
    }
    return {bench.keep(turned, static_cast<int>(inputs)), bench.keep_row(biases)};
}

}  // namespace

Decoder::Decoder(Workbench& bench, const Weights& weights)
    : bench_(bench),
      frequencies_(weights("shared_image_embedding.positional_embedding", embedding_width)),
      labels_(weights("prompt_encoder.point_embed.weight", size_t{4} * embedding_width)),
      last_token_(weights("prompt_encoder.not_a_point_embed.weight", embedding_width)),
      last_attention_(keep_attention(weights, "mask_decoder.transformer.final_attn_token_to_image",
                                     "mask_decoder.transformer.layer_norm_final_attn", 128)),
      first_doubling_(keep_doubling(bench, weights, "mask_decoder.upscale_conv1", embedding_width, 64)),
      doubling_norm_(bench.keep_norm(weights, "mask_decoder.upscale_layer_norm", 64)),
      second_doubling_(keep_doubling(bench, weights, "mask_decoder.upscale_conv2", 64, mask_channels)),
      score_head_(keep_perceptron(weights, "mask_decoder.iou_prediction_head", 1 + proposal_count)),
      no_bias_(bench.keep_row(std::array<float, 64>{})) {
    for (const auto& [name, count] : {std::pair{"obj_score_token", 1UL}, {"iou_token", 1UL}, {"mask_tokens", 4UL}}) {
        const std::vector<float> tokens =
            weights(std::string("mask_decoder.") + name + ".weight", count * embedding_width);
        output_tokens_.insert(output_tokens_.end(), tokens.begin(), tokens.end());
    }
    std::vector<float> positions;
    for (int token = 0; token < coarse_tokens; ++token)
        append_position({(token_column(token) + 0.5) / 64, (token_row(token) + 0.5) / 64}, positions);
    positions_ = bench.keep(positions, embedding_width);
    for (const std::string name : {"mask_decoder.transformer.layers.0.", "mask_decoder.transformer.layers.1."}) {
        blocks_.push_back({keep_attention(weights, name + "self_attn", name + "layer_norm1", embedding_width),
                           keep_attention(weights, name + "cross_attn_token_to_image", name + "layer_norm2", 128),
                           bench.keep_linear(weights, name + "mlp.proj_in", embedding_width, 2048),
                           bench.keep_linear(weights, name + "mlp.proj_out", 2048, embedding_width),
                           bench.keep_norm(weights, name + "layer_norm3", embedding_width),
                           keep_attention(weights, name + "cross_attn_image_to_token", name + "layer_norm4", 128)});
    }
    for (size_t index = 0; index < mask_heads_.size(); ++index) {
        mask_heads_[index] = keep_perceptron(
            weights, "mask_decoder.output_hypernetworks_mlps." + std::to_string(index + 1), mask_channels);
    }
}

Decoder::AttentionLayers Decoder::keep_attention(const Weights& weights, const std::string& name,
                                                 const std::string& norm, int width) {
    return {bench_.keep_linear(weights, name + ".q_proj", embedding_width, width),
            bench_.keep_linear(weights, name + ".k_proj", embedding_width, width),
            bench_.keep_linear(weights, name + ".v_proj", embedding_width, width),
            bench_.keep_linear(weights, name + ".o_proj", width, embedding_width),
            bench_.keep_norm(weights, norm, embedding_width)};
}

Decoder::Perceptron Decoder::keep_perceptron(const Weights& weights, const std::string& name, int outputs) {
    return {bench_.keep_linear(weights, name + ".proj_in", embedding_width, embedding_width),
            bench_.keep_linear(weights, name + ".layers.0", embedding_width, embedding_width),
            bench_.keep_linear(weights, name + ".proj_out", embedding_width, outputs)};
}

void Decoder::append_position(Point place, std::vector<float>& values) const {
    constexpr size_t waves = embedding_width / 2;
    const size_t first = values.size();
    values.resize(first + embedding_width);
    for (size_t wave = 0; wave < waves; ++wave) {
        const double turns = (2 * place.x - 1) * frequencies_[wave] + (2 * place.y - 1) * frequencies_[waves + wave];
        const auto angle = static_cast<float>(2 * std::numbers::pi * turns);
        values[first + wave] = std::sin(angle);
        values[first + waves + wave] = std::cos(angle);
    }
}

Matrix Decoder::prompt_tokens(const Prompts& prompts) {
    std::vector<float> values = output_tokens_;
    const auto append = [&](Point place, Label label) {
        append_position(place, values);
        const auto token = values.end() - embedding_width;
        std::transform(token, values.end(), labels_.begin() + static_cast<ptrdiff_t>(label) * embedding_width, token,
                       std::plus());
    };
    for (const Point point : prompts.points) append(point, Label::inside);
    for (const Point point : prompts.without) append(point, Label::outside);
    if (prompts.box) {
        const auto [one, other] = *prompts.box;
        append({std::min(one.x, other.x), std::min(one.y, other.y)}, Label::first_corner);
        append({std::max(one.x, other.x), std::max(one.y, other.y)}, Label::second_corner);
    }
    values.insert(values.end(), last_token_.begin(), last_token_.end());
    const Matrix tokens = bench_.room(static_cast<int>(values.size()) / embedding_width, embedding_width);
    bench_.arithmetic().copy(values.data(), tokens.data, values.size() * sizeof(float));
    return tokens;
}

Matrix Decoder::attend(const AttentionLayers& layers, const Matrix& queries, const Matrix& keys, const Matrix& values,
                       const Matrix* stream) {
    const Matrix out = bench_.room(queries.rows, embedding_width);
    const Workbench::Scope scope(bench_);
    const Matrix found =
        bench_.linear(bench_.attended({bench_.linear(queries, layers.query), bench_.linear(keys, layers.key),
                                       bench_.linear(values, layers.value), decoder_heads}),
                      layers.out);
    bench_.arithmetic().normalize(stream == nullptr ? found : bench_.sum(found, *stream), layers.norm, decoder_epsilon,
                                  out);
    return out;
}

Matrix Decoder::run(const Perceptron& layers, const Matrix& in) {
    return bench_.linear(bench_.linear(bench_.linear(in, layers[0], Activation::relu), layers[1], Activation::relu),
                         layers[2]);
}

Matrix Decoder::upscaled(const Matrix& picture, const Features& features) {
    const Matrix doubled = bench_.linear(picture, first_doubling_).in_rows_of(features.middle.columns);
    const Matrix middle = bench_.normalized(bench_.sum(doubled, features.middle), doubling_norm_, 1e-6F);
    bench_.arithmetic().add(middle, no_bias_, middle, Activation::gelu);
    const Matrix fine = bench_.linear(middle, second_doubling_).in_rows_of(mask_channels);
    bench_.arithmetic().add(fine, features.fine, fine, Activation::gelu);
    return fine;
}

Proposals Decoder::decode(const Features& features, const Prompts& prompts) {
    const Workbench::Scope scope(bench_);
    const Matrix given = prompt_tokens(prompts);
    Matrix tokens = given;
    Matrix picture = features.coarse;
    for (const Block& block : blocks_) {
        const bool is_first = &block == blocks_.data();
        const Matrix placed = is_first ? tokens : bench_.sum(tokens, given);
        tokens = attend(block.among_prompts, placed, placed, tokens, is_first ? nullptr : &tokens);
        const Matrix placed_picture = bench_.sum(picture, positions_);
        tokens = attend(block.to_picture, bench_.sum(tokens, given), placed_picture, picture, &tokens);
        bench_.add_linear(bench_.linear(tokens, block.widening, Activation::relu), block.narrowing, tokens);
        tokens = bench_.normalized(tokens, block.norm, decoder_epsilon);
        picture = attend(block.to_prompts, placed_picture, bench_.sum(tokens, given), tokens, &picture);
    }
    tokens = attend(last_attention_, bench_.sum(tokens, given), bench_.sum(picture, positions_), picture, &tokens);

    // Each proposal's token says how much every channel of the upscaled picture counts.
    const Matrix mixtures = bench_.room(proposal_count, mask_channels);
    for (int index = 0; index < proposal_count; ++index) {
        bench_.arithmetic().add(run(mask_heads_[index], tokens.some_rows(first_proposal_token + index, 1)), no_bias_,
                                mixtures.some_rows(index, 1), Activation::none);
    }
    const Matrix masks = bench_.linear(upscaled(picture, features), {mixtures, no_bias_});
    std::array<float, 1 + proposal_count> scores{};
    bench_.arithmetic().copy(run(score_head_, tokens.some_rows(score_token, 1)).data, scores.data(), sizeof scores);
    std::vector<float> logits(size_t{fine_tokens} * proposal_count);
    bench_.arithmetic().copy(masks.data, logits.data(), logits.size() * sizeof(float));

    Proposals proposals;
    for (int index = 0; index < proposal_count; ++index) {
        Proposal& proposal = proposals[index];
        proposal = {std::vector<float>(fine_tokens), 1 / (1 + std::exp(-scores[1 + index]))};
        for (int token = 0; token < fine_tokens; ++token)
            proposal.logits[token_row(token) * outline_side + token_column(token)] =
                logits[token * proposal_count + index];
    }
    return proposals;
}

}  // namespace warpshop::sam
