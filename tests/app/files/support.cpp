#include "tests/app/files/support.h"

#include <QColorSpace>
#include <QFile>
#include <QProcess>
#include <cmath>

#include "gpu/core/error.h"
#include "gpu/core/pixel.h"

namespace warpshop::test {

QString FileTest::put(const QString& name, const QByteArray& bytes) const {
    QFile file(path(name));
    EXPECT_TRUE(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size());
    return path(name);
}

QString FileTest::save(const QString& name, const Image& image, const Metadata& metadata,
                       const SaveOptions& options) const {
    save_picture(path(name), image.view(), metadata, options);
    return path(name);
}

QByteArray FileTest::shell(const QString& command) const {
    QProcess process;
    process.setWorkingDirectory(path());
    process.start("sh", {"-ec", command});
    process.waitForFinished(-1);
    EXPECT_EQ(process.exitCode(), 0) << command.toStdString() << '\n' << process.readAllStandardError().constData();
    return process.readAllStandardOutput();
}

Image FileTest::decode_with_magick(const QString& file, const QString& steps) const {
    const QByteArray output =
        shell(QStringLiteral("convert '%1[0]' -auto-orient %2 +repage -format '%w %h %A\\n' -write info:- -alpha set "
                             "-depth 16 -endian LSB -define quantum:format=unsigned -write rgba:magick.raw null:")
                  .arg(file, steps));
    const QByteArrayList words = output.trimmed().split(' ');
    const QByteArray samples = file_bytes(path("magick.raw"));
    Image image({words.value(0).toInt(), words.value(1).toInt(), rgba16,
                 words.value(2) != "False" && words.value(2) != "Undefined"});
    EXPECT_EQ(samples.size(), image.info().bytes());
    std::memcpy(image.view().data, samples.constData(), std::min<size_t>(samples.size(), image.info().bytes()));
    return image;
}

QByteArray file_bytes(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString error_of(const std::function<void()>& work) {
    try {
        work();
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

QString load_error(const QString& path, const LoadOptions& options) {
    return error_of([&] { load_picture(path, options); });
}

Image image_of(const ImageInfo& info, const std::vector<double>& samples) {
    Image image(info);
    visit_depth(info.depth(), [&]<class T>(T) {
        for (size_t index = 0; index < info.pixels() * info.channels(); ++index) {
            image.view().row<T>(0)[index] = static_cast<T>(samples.at(index % samples.size()));
        }
    });
    return image;
}

std::vector<double> samples_of(const Image& image) {
    std::vector<double> samples;
    visit_depth(image.info().depth(), [&]<class T>(T) {
        const T* first = image.view().row<T>(0);
        samples.assign(first, first + image.info().pixels() * image.info().channels());
    });
    return samples;
}

double level_difference(const Image& first, const Image& second) {
    if (first.info().width != second.info().width || first.info().height != second.info().height) return HUGE_VAL;
    const auto level = [](const Image& image, size_t index) {
        const ImageInfo& info = image.info();
        if (info.is_gray() && index % 4 == 3) return 255.0;
        double sample = 0;
        const size_t stored = info.is_gray() ? index / 4 : index;
        visit_depth(info.depth(), [&]<class T>(T) { sample = image.view().row<T>(0)[stored]; });
        return sample * 255 / info.full_scale();
    };
    double largest = 0;
    for (size_t index = 0; index < 4 * first.info().pixels(); ++index) {
        const double difference = std::abs(level(first, index) - level(second, index));
        largest = std::isnan(difference) ? HUGE_VAL : std::max(largest, difference);
    }
    return largest;
}

QByteArray display_p3_profile() { return QColorSpace(QColorSpace::DisplayP3).iccProfile(); }

QByteArray linear_profile() { return QColorSpace(QColorSpace::SRgbLinear).iccProfile(); }

}  // namespace warpshop::test
