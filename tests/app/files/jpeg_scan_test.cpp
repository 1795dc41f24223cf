#include "app/files/codecs/jpeg_scan.h"

#include <gtest/gtest.h>

#include <QScopeGuard>
#include <random>

namespace warpshop {
namespace {

using Bytes = std::vector<JOCTET>;

/// Of a random size, sampling, quality and interval between restarts, and from flat to full of noise.
Bytes random_jpeg(std::mt19937& random) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct encoder{};
    encoder.err = jpeg_std_error(&errors);
    jpeg_create_compress(&encoder);
    const auto destroy = qScopeGuard([&] { jpeg_destroy_compress(&encoder); });
    Bytes file(200'000);
    JOCTET* start = file.data();
    unsigned long size = file.size();
    jpeg_mem_dest(&encoder, &start, &size);
    encoder.image_width = 1 + random() % 170;
    encoder.image_height = 1 + random() % 110;
    encoder.input_components = random() % 4 == 0 ? 1 : 3;
    encoder.in_color_space = encoder.input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, random() % 3 == 0 ? 100 : static_cast<int>(random() % 100), TRUE);
    encoder.comp_info[0].h_samp_factor = 1 + static_cast<int>(random() % 2);
    encoder.comp_info[0].v_samp_factor = 1 + static_cast<int>(random() % 2);
    encoder.optimize_coding = static_cast<boolean>(random() % 2);
    encoder.restart_interval = random() % 2 == 0 ? 0 : random() % 9;
    jpeg_start_compress(&encoder, TRUE);
    const unsigned levels = 1U << random() % 9;
    Bytes samples(size_t{3} * encoder.image_width);
    for (JSAMPROW row = samples.data(); encoder.next_scanline < encoder.image_height;) {
        for (JSAMPLE& sample : samples) sample = random() % levels;
        jpeg_write_scanlines(&encoder, &row, 1);
    }
    jpeg_finish_compress(&encoder);
    file.resize(size);
    return file;
}

struct Verdicts {
    size_t scan_start = 0;
    std::optional<size_t> ours = {};
    /// The same from libjpeg, which had nothing to say of the file.
    std::optional<size_t> libjpegs = {};
};

Verdicts verdicts_on(const Bytes& file) {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct decoder{};
    decoder.err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr codec) { throw std::runtime_error(jpeg_message(codec)); };
    errors.output_message = [](j_common_ptr /*codec*/) {};
    jpeg_create_decompress(&decoder);
    const auto destroy = qScopeGuard([&] { jpeg_destroy_decompress(&decoder); });
    jpeg_mem_src(&decoder, file.data(), file.size());
    jpeg_read_header(&decoder, TRUE);
    jpeg_start_decompress(&decoder);
    Verdicts verdicts{file.size() - decoder.src->bytes_in_buffer, bytes_after_flawless_scan(decoder)};
    try {
        Bytes samples(size_t{3} * decoder.output_width);
        for (JSAMPROW row = samples.data(); decoder.output_scanline < decoder.output_height;)
            jpeg_read_scanlines(&decoder, &row, 1);
        jpeg_finish_decompress(&decoder);
    } catch (const std::runtime_error&) {
        return verdicts;
    }
    if (errors.num_warnings == 0) verdicts.libjpegs = decoder.src->bytes_in_buffer;
    return verdicts;
}

TEST(JpegScan, WhatAnEncoderWritesIsFlawless) {
    std::mt19937 random(1);
    for (size_t round = 0; round < 300; ++round) {
        Bytes file = random_jpeg(random);
        file.insert(file.end(), round % 3, 0xff);
        EXPECT_EQ(verdicts_on(file).ours, round % 3) << "round " << round;
    }
}

TEST(JpegScan, NothingIsFlawlessThatLibjpegObjectsTo) {
    std::mt19937 random(2);
    int objections = 0;
    int passed = 0;
    for (int round = 0; round < 2000; ++round) {
        Bytes file = random_jpeg(random);
        const size_t start = verdicts_on(file).scan_start;
        const auto place = file.begin() + static_cast<ptrdiff_t>(start + random() % (file.size() - start));
        switch (round % 5) {
            case 0:
                *place ^= 1U << random() % 8;
                break;
            case 1:
                *place = 0xff;
                break;
            case 2:
                file.erase(place);
                break;
            case 3:
                file.insert(place, 1 + random() % 20, random() % 256);
                break;
            default:
                file.erase(place, file.end());
        }
        const Verdicts verdicts = verdicts_on(file);
        EXPECT_TRUE(!verdicts.ours || verdicts.ours == verdicts.libjpegs) << "round " << round;
        objections += verdicts.libjpegs ? 0 : 1;
        passed += verdicts.ours ? 1 : 0;
    }
    EXPECT_GT(objections, 800);
    // A changed value is no flaw that a decoder could see.
    EXPECT_GT(passed, 100);
}

}  // namespace
}  // namespace warpshop
