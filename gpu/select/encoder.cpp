#include "gpu/select/encoder.h"

#include <algorithm>
#include <array>

#include "gpu/core/error.h"
#include "gpu/core/pixel.h"
#include "gpu/select/formulas.h"

namespace warpshop::sam {
namespace {

constexpr int first_width = 96;
constexpr int patch_values = 3 * patch_side * patch_side;
constexpr float encoder_epsilon = 1e-6F;
constexpr std::array block_widths{96, 192, 192, 384, 384, 384, 384, 384, 384, 384, 768, 768};
constexpr std::array block_windows{8, 8, 4, 4, 14, 0, 14, 0, 14, 0, 14, 7};
/// The first four blocks see only their own windows, so they take the picture in parts that fit the cache.
constexpr int tokens_of_a_part = 8192;

/// With a pixel's three colours side by side.
Layer keep_patch_layer(Workbench& bench, const Weights& weights) {
    const std::string name = "vision_encoder.backbone.patch_embed.projection";
    const std::vector<float> planar = weights(name + ".weight", size_t{first_width} * patch_values);
    std::vector<float> mixed(planar.size());
    for (size_t index = 0; index < mixed.size(); ++index) {
        const size_t value = index % patch_values;
        mixed[index] = planar[index - value + value % 3 * (patch_values / 3) + value / 3];
    }
    return {bench.keep(mixed, patch_values), bench.keep_row(weights(name + ".bias", first_width))};
}

/// How much each of 7 values gives to each of 256, by Keys' cubic with a = -0.75.
std::vector<std::array<float, 7>> bicubic_shares() {
    std::vector<std::array<float, 7>> shares(256);
    for (int place = 0; place < 256; ++place) {
        const float centre = (static_cast<float>(place) + 0.5F) * 7 / 256 - 0.5F;
        for (int tap = -1; tap <= 2; ++tap) {
            const int index = static_cast<int>(std::floor(centre)) + tap;
            const float t = std::abs(centre - static_cast<float>(index));
            shares[place][clamp_index(index, 7)] +=
                t <= 1 ? (1.25F * t - 2.25F) * t * t + 1 : -0.75F * (((t - 5) * t + 8) * t - 4);
        }
    }
    return shares;
}

/// A smooth part over the picture, and one that repeats in each window.
std::vector<float> token_positions(const Weights& weights) {
    const std::vector<float> smooth = weights("vision_encoder.backbone.pos_embed", size_t{first_width} * 49);
    const std::vector<float> repeated = weights("vision_encoder.backbone.pos_embed_window", size_t{first_width} * 64);
    const auto shares = bicubic_shares();
    std::vector<std::array<std::array<float, first_width>, 7>> stretched(256);
    for (int x = 0; x < 256; ++x) {
        for (size_t index = 0; index < smooth.size(); ++index)
            stretched[x][index / 7 % 7][index / 49] += shares[x][index % 7] * smooth[index];
    }
    std::vector<float> positions(size_t{fine_tokens} * first_width);
    for (int token = 0; token < fine_tokens; ++token) {
        const int x = token_column(token);
        const int y = token_row(token);
        float* const row = &positions[size_t{first_width} * token];
        for (int c = 0; c < first_width; ++c) row[c] = repeated[c * 64 + y % 8 * 8 + x % 8];
        for (int line = 0; line < 7; ++line) {
            for (int c = 0; c < first_width; ++c) row[c] += shares[y][line] * stretched[x][line][c];
        }
    }
    return positions;
}

/// Two linear layers with nothing between them, as one.
Layer keep_folded(Workbench& bench, const Weights& weights, const std::string& first, const std::string& second,
                  size_t inputs, size_t outputs) {
    const std::vector<float> inner = weights(first + ".weight", embedding_width * inputs);
    const std::vector<float> inner_bias = weights(first + ".bias", embedding_width);
    const std::vector<float> outer = weights(second + ".weight", outputs * embedding_width);
    std::vector<float> bias = weights(second + ".bias", outputs);
    std::vector<float> folded(outputs * inputs);
    for (size_t index = 0; index < outer.size(); ++index) {
        const size_t output = index / embedding_width;
        const size_t between = index % embedding_width;
        bias[output] += outer[index] * inner_bias[between];
        for (size_t input = 0; input < inputs; ++input)
            folded[output * inputs + input] += outer[index] * inner[between * inputs + input];
    }
    return {bench.keep(folded, static_cast<int>(inputs)), bench.keep_row(bias)};
}

/// Its bias also says that there is no earlier frame of a film, and no earlier mask.
Layer keep_coarse_layer(Workbench& bench, const Weights& weights) {
    const std::string name = "vision_encoder.neck.convs.1";
    std::vector<float> bias = weights(name + ".bias", embedding_width);
    for (const char* constant : {"no_memory_embedding", "prompt_encoder.no_mask_embed.weight"})
        std::ranges::transform(bias, weights(constant, embedding_width), bias.begin(), std::plus());
    return {bench.keep(weights(name + ".weight", size_t{embedding_width} * 384), 384), bench.keep_row(bias)};
}

std::vector<int> parent_tokens() {
    std::vector<int> parents(coarse_tokens);
    for (int token = 0; token < coarse_tokens; ++token) parents[token] = token / 4;
    return parents;
}

}  // namespace

Encoder::Encoder(Workbench& bench, const Weights& weights)
    : bench_(bench),
      features_{bench.reserve(fine_tokens, 32), bench.reserve(fine_tokens / 4, 64),
                bench.reserve(coarse_tokens, embedding_width)},
      patches_(keep_patch_layer(bench, weights)),
      positions_(bench.keep(token_positions(weights), first_width)),
      third_windows_(keep_windows(64, 14)),
      fourth_windows_(keep_windows(32, 7)),
      to_fine_(keep_folded(bench, weights, "vision_encoder.neck.convs.3", "mask_decoder.conv_s0", 96, 32)),
      to_middle_(keep_folded(bench, weights, "vision_encoder.neck.convs.2", "mask_decoder.conv_s1", 192, 64)),
      from_third_(keep_coarse_layer(bench, weights)),
      from_fourth_(bench.keep_linear(weights, "vision_encoder.neck.convs.0", 768, embedding_width)),
      parents_(bench.keep(parent_tokens())) {
    int before = first_width;
    for (size_t index = 0; index < block_widths.size(); ++index) {
        const std::string name = "vision_encoder.backbone.blocks." + std::to_string(index);
        const int width = block_widths[index];
        blocks_.push_back({block_windows[index], width / first_width,
                           bench.keep_norm(weights, name + ".layer_norm1", before),
                           bench.keep_linear(weights, name + ".attn.qkv", before, 3 * width),
                           bench.keep_linear(weights, name + ".attn.proj", width, width),
                           bench.keep_norm(weights, name + ".layer_norm2", width),
                           bench.keep_linear(weights, name + ".mlp.proj_in", width, 4 * width),
                           bench.keep_linear(weights, name + ".mlp.proj_out", 4 * width, width),
                           width == before ? std::nullopt
                                           : std::optional(bench.keep_linear(weights, name + ".proj", before, width))});
        before = width;
    }
}

Encoder::Windows Encoder::keep_windows(int side, int window) {
    const int across = divide_up(side, window);
    const int count = across * across * window * window;
    std::vector<int> tokens(count, -1);
    std::vector<int> places(static_cast<size_t>(side) * side);
    for (int token = 0; token < side * side; ++token) {
        const int x = token_column(token);
        const int y = token_row(token);
        places[token] = ((y / window * across + x / window) * window + y % window) * window + x % window;
        tokens[places[token]] = token;
    }
    return {bench_.keep(tokens), count, bench_.keep(places)};
}

void Encoder::encode(const std::byte* view, const std::stop_token& stop) {
    Arithmetic& arithmetic = bench_.arithmetic();
    const auto through = [&](size_t first, size_t end, Matrix tokens) {
        for (const Block& block : std::span(blocks_).subspan(first, end - first)) {
            if (stop.stop_requested()) throw Cancelled();
            tokens = run(block, tokens);
        }
        return tokens;
    };
    const Workbench::Scope whole(bench_);
    const Matrix pixels = bench_.room(view_side, view_side);
    arithmetic.copy(view, pixels.data, size_t{4} * view_side * view_side);
    const Matrix third = bench_.room(coarse_tokens, 384);
    for (int first = 0; first < fine_tokens; first += tokens_of_a_part) {
        const Workbench::Scope part(bench_);
        const auto share_of = [first](const Matrix& all) {
            const int merged = fine_tokens / all.rows;
            return all.some_rows(first / merged, tokens_of_a_part / merged);
        };
        const Matrix patches = bench_.room(tokens_of_a_part, patch_values);
        arithmetic.cut_patches(reinterpret_cast<const uint8_t*>(pixels.data), first, patches);
        Matrix tokens = through(0, 1, bench_.sum(bench_.linear(patches, patches_), share_of(positions_)));
        arithmetic.linear(tokens, to_fine_, share_of(features_.fine), Activation::none, false);
        tokens = through(1, 3, tokens);
        arithmetic.linear(tokens, to_middle_, share_of(features_.middle), Activation::none, false);
        tokens = through(3, 4, tokens);
        arithmetic.copy(tokens.data, share_of(third).data, sizeof(float) * tokens.rows * tokens.columns);
    }
    const Matrix fourth = through(4, blocks_.size(), third);
    arithmetic.gather(bench_.linear(fourth, from_fourth_), parents_, nullptr, features_.coarse);
    bench_.add_linear(third, from_third_, features_.coarse);
    // A copy waits for a GPU, whose faults then show here and not at the first click.
    float first_value = 0;
    arithmetic.copy(features_.coarse.data, &first_value, sizeof first_value);
}

// In place, unless it halves the resolution.
Matrix Encoder::run(const Block& block, const Matrix& in) {
    const Matrix out = block.shortcut ? bench_.room(in.rows / 4, 2 * in.columns) : in;
    {
        const Workbench::Scope scope(bench_);
        const Matrix normal = bench_.normalized(in, block.first_norm, encoder_epsilon);
        if (block.shortcut) bench_.arithmetic().pool(bench_.linear(normal, *block.shortcut), out);
        bench_.add_linear(attend(block, bench_.linear(normal, block.qkv)), block.projection, out);
    }
    const Workbench::Scope scope(bench_);
    const Matrix normal = bench_.normalized(out, block.second_norm, encoder_epsilon);
    bench_.add_linear(bench_.linear(normal, block.widening, Activation::gelu), block.narrowing, out);
    return out;
}

Matrix Encoder::attend(const Block& block, const Matrix& qkv) {
    const int width = qkv.columns / 3;
    const Matrix queries = block.shortcut ? bench_.pooled(qkv.some_columns(0, width)) : qkv.some_columns(0, width);
    const auto attended = [&](const Matrix& asking, const Matrix& asked) {
        return bench_.attended({asking, asked.some_columns(0, width), asked.some_columns(width, width), block.heads,
                                block.window == 0 ? 1 : asked.rows / (block.window * block.window)});
    };
    const Matrix keys_and_values = qkv.some_columns(width, 2 * width);
    if (block.window % 4 == 0) return attended(queries, keys_and_values);

    const auto windows_of = [this](const Matrix& tokens) {
        return tokens.rows == coarse_tokens ? third_windows_ : fourth_windows_;
    };
    // The model pads its windows with zeros, of which the linear layer leaves its bias.
    const auto in_windows = [&](const Matrix& tokens, int column) {
        const Windows windows = windows_of(tokens);
        return bench_.gathered(tokens, windows.tokens, windows.places, block.qkv.bias.data + column);
    };
    return bench_.gathered(attended(in_windows(queries, 0), in_windows(keys_and_values, width)),
                           windows_of(queries).places_of_tokens, queries.rows);
}

}  // namespace warpshop::sam
