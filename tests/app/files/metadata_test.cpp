// ExifTool writes the metadata that is opened, and reads what is saved.

#include "app/files/metadata/exif.h"
#include "tests/app/files/support.h"

namespace warpshop::test {
namespace {

class Tagged : public FileTest {
protected:
    /// With a place in all three kinds of metadata and a thumbnail in two.
    Picture open_photo(const QString& name = "photo.jpg") {
        save("thumb.jpg", make_noise({16, 16, rgba8}, 1));
        save(name, make_noise({40, 30, rgba8}, 2), {.profile = display_p3_profile()});
        shell(
            "exiftool -q -m -overwrite_original -EXIF:Artist=Painter -EXIF:ExposureTime=1/250 -ExifImageWidth=40 "
            "-GPSLatitude=48.5 -GPSLatitudeRef=N -XMP-exif:GPSLatitude=48.5 -XMP:City=Placename -XMP:Title=Été "
            "-XMP-tiff:Orientation#=6 -IPTC:City=Placename -IPTC:Keywords=harbour '-XMP:ThumbnailImage<=thumb.jpg' " +
            QString(name.endsWith("jpg") ? "'-IFD1:ThumbnailImage<=thumb.jpg' " : "") + name);
        return load_picture(path(name));
    }

    QString tags(const QString& files) const { return shell("exiftool -q -a -G0 -S -n --File:all " + files); }
};

TEST_F(Tagged, MetadataSurvivesEveryFormatThatHoldsIt) {
    for (const char* source : {"photo.jpg", "photo.tif", "photo.png", "photo.webp"}) {
        const Picture photo = open_photo(source);
        for (const QString name : {"a.jpg", "a.tif", "a.png", "a.webp"}) {
            SCOPED_TRACE(source + (" as " + name.toStdString()));
            const QString text = tags("-validate -warning -all " + save(name, photo.image, photo.metadata));
            for (const char* line : {"[EXIF] Artist: Painter", "[EXIF] ExposureTime: 0.004", "[EXIF] GPSLatitude: 48.5",
                                     "[XMP] Title: Été", "[XMP] City: Placename"}) {
                EXPECT_TRUE(mentions(text, line));
            }
            EXPECT_FALSE(text.contains("Thumbnail") || text.contains("Orientation: 6") || text.contains("Error"));
            const Metadata reopened = load_picture(path(name)).metadata;
            EXPECT_EQ(reopened.profile, display_p3_profile());
            EXPECT_TRUE(exif_block(*reopened.exif).contains("Painter"));
            EXPECT_TRUE(reopened.xmp.contains("Placename"));
            const bool told = save_losses(name, photo.image.info(), photo.metadata).join(u' ').contains("IPTC");
            EXPECT_EQ(text.contains("[IPTC] Keywords: harbour"), !photo.metadata.iptc.isEmpty() && !told);
        }
    }
}

TEST_F(Tagged, ACropLeaksNoThumbnail) {
    const Picture photo = open_photo();
    const QByteArray thumbnail = file_bytes(path("thumb.jpg")).right(64);
    ASSERT_TRUE(file_bytes(path("photo.jpg")).contains(thumbnail));
    EXPECT_FALSE(file_bytes(save("a.jpg", make_noise({7, 5, rgba8}, 3), photo.metadata)).contains(thumbnail));
    EXPECT_TRUE(mentions(tags("a.jpg"), "ExifImageWidth: 7\n"));
}

TEST_F(Tagged, StripTakesTheLocationOrEverythingButTheProfile) {
    const Picture photo = open_photo();
    for (const char* name : {"a.jpg", "a.tif", "a.png", "a.webp"}) {
        SCOPED_TRACE(name);
        const QString placeless = tags(save(name, photo.image, photo.metadata, {.strip = Strip::gps}));
        EXPECT_FALSE(placeless.contains("GPS") || file_bytes(path(name)).contains("Placename"));
        EXPECT_TRUE(mentions(placeless, "Artist: Painter"));
        EXPECT_TRUE(mentions(placeless, "Title: Été"));

        const QString bare = tags(save(name, photo.image, photo.metadata, {.strip = Strip::all}));
        EXPECT_FALSE(bare.contains("Painter") || bare.contains("GPS") || bare.contains("[XMP]") ||
                     bare.contains("[IPTC]"));
        EXPECT_EQ(load_picture(path(name)).metadata.profile, display_p3_profile());
    }
}

TEST_F(Tagged, FormatsSayWhatTheyCannotKeep) {
    const Picture photo = open_photo();
    const ImageInfo& info = photo.image.info();
    EXPECT_TRUE(save_losses("a.jpg", info, photo.metadata).isEmpty());
    EXPECT_TRUE(save_losses("a.tif", info, photo.metadata).isEmpty());
    for (const char* loss : {"EXIF", "XMP", "IPTC"}) {
        EXPECT_TRUE(mentions(save_losses("a.ppm", info, photo.metadata).join(u' '), loss));
    }
    EXPECT_TRUE(save_losses("a.ppm", info, photo.metadata, {.profile = "srgb", .strip = Strip::all}).isEmpty());
    EXPECT_EQ(level_difference(load_picture(save("a.ppm", photo.image, photo.metadata)).image,
                               load_picture(save("a.png", photo.image, photo.metadata, {.profile = "srgb"})).image),
              0);
    Metadata damaged{.xmp = "<a><b>", .iptc = "junk"};
    read_exif("junk", damaged);
    EXPECT_EQ(save_losses("a.jpg", info, damaged).filter("damaged").size(), 3);
}

TEST_F(Tagged, XmpAttributesAreRevisedToo) {
    const QByteArray xmp = R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF
        xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description xmlns:e="http://ns.adobe.com/exif/1.0/"
        xmlns:xmp="http://ns.adobe.com/xap/1.0/" e:GPSLatitude="48,30N" xmp:Label="a &amp; b"/></rdf:RDF></x:xmpmeta>)";
    const Image image = make_noise({2, 2, rgba8}, 4);
    EXPECT_EQ(load_picture(save("a.jpg", image, {.xmp = xmp})).metadata.xmp, xmp);
    const QString text = tags(save("a.jpg", image, {.xmp = xmp}, {.strip = Strip::gps}));
    EXPECT_TRUE(mentions(text, "Label: a & b"));
    EXPECT_FALSE(text.contains("GPS"));
}

TEST_F(Tagged, EveryOrientationOpensUprightAndStaysSo) {
    const std::vector<std::vector<double>> upright{{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                                   {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                                   {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
    const auto stepped = [](int width, std::vector<double> levels) {
        for (double& level : levels) level *= 40;
        return image_of({width, 6 / width, gray8}, levels);
    };
    const auto exact = [](const QString& name) {
        return SaveOptions{.quality = 100, .lossless = !name.endsWith("jpg")};
    };
    const QStringList names{"a.jpg", "a.png", "a.tif", "a.webp"};
    for (int orientation = 1; orientation <= 8; ++orientation) {
        for (const QString& name : names) save(name, stepped(3, upright[0]), {}, exact(name));
        shell(QStringLiteral("exiftool -q -overwrite_original -EXIF:Orientation#=%1 %2")
                  .arg(orientation)
                  .arg(names.join(u' ')));
        const Image expected = stepped(orientation > 4 ? 2 : 3, upright[orientation - 1]);
        for (const QString& name : names) {
            SCOPED_TRACE(name.toStdString() + ' ' + std::to_string(orientation));
            const Picture picture = load_picture(path(name));
            EXPECT_LE(level_difference(picture.image, expected), 2);
            EXPECT_LE(level_difference(load_picture(save(name, picture.image, picture.metadata, exact(name))).image,
                                       expected),
                      4);
        }
    }
}

TEST_F(Tagged, ResolutionIsKept) {
    for (const char* name : {"a.jpg", "a.png", "a.tif", "a.bmp"}) {
        const Metadata metadata{.resolution = {300, 96}};
        EXPECT_EQ(load_picture(save(name, make_noise({2, 2, gray8}, 5), metadata)).metadata.resolution,
                  metadata.resolution)
            << name;
    }
}

TEST_F(Tagged, ACameraMarkForAdobeRgbStandsForTheProfile) {
    save("a.jpg", make_noise({2, 2, rgba8}, 6));
    shell("exiftool -q -EXIF:ColorSpace#=65535 -InteropIndex#=R03 a.jpg");
    const Picture picture = load_picture(path("a.jpg"));
    EXPECT_TRUE(mentions(tags(save("b.jpg", picture.image, picture.metadata)), "Adobe RGB (1998)"));
    EXPECT_TRUE(mentions(tags(save("b.jpg", picture.image, picture.metadata, {.profile = "srgb"})), "ColorSpace: 1\n"));
}

}  // namespace
}  // namespace warpshop::test
