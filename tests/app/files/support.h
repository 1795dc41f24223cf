#pragma once

#include <functional>

#include "tests/app/scratch_test.h"

inline void PrintTo(const QString& text, std::ostream* out) { *out << '"' << text.toStdString() << '"'; }

namespace warpshop::test {

using enum PixelFormat;

class FileTest : public ScratchTest {
protected:
    /// Both return the path.
    QString put(const QString& name, const QByteArray& bytes) const;
    QString save(const QString& name, const Image& image, const Metadata& metadata = {},
                 const SaveOptions& options = {}) const;
    /// Runs a shell command in the folder, and returns its output. It must succeed.
    QByteArray shell(const QString& command) const;
    /// The first page as ImageMagick decodes it, upright, as rgba16. `steps` come after the reading.
    Image decode_with_magick(const QString& file, const QString& steps = "-set colorspace sRGB") const;
};

QByteArray file_bytes(const QString& path);
/// The message of the Error that `work` throws, or nothing.
QString error_of(const std::function<void()>& work);
QString load_error(const QString& path, const LoadOptions& options = {});
inline testing::AssertionResult mentions(const QString& text, const QString& words) {
    return warpshop::mentions(text, {words});
}

/// An image from its samples in reading order.
Image image_of(const ImageInfo& info, const std::vector<double>& samples);
std::vector<double> samples_of(const Image& image);
/// The largest difference of any sample in 8-bit levels, whatever the two formats; infinite for another size.
double level_difference(const Image& first, const Image& second);

QByteArray display_p3_profile();
QByteArray linear_profile();

}  // namespace warpshop::test
