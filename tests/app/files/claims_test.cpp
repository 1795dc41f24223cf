// A saved file claims nothing false, leaks nothing that was to be stripped, and loses nothing unnamed.

#include <zlib.h>

#include <QDataStream>
#include <QRegularExpression>

#include "app/files/color.h"
#include "tests/app/files/foreign_test.h"
#include "tests/support/test_data.h"

namespace warpshop::test {
namespace {

const QStringList tagged_formats{"a.jpg", "a.tif", "a.png", "a.webp"};

QByteArray big_endian(std::initializer_list<quint32> numbers) {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    for (const quint32 number : numbers) stream << number;
    return bytes;
}

class Claims : public ForeignFiles {
protected:
    /// After the header of a JPEG file.
    void insert_segment(const QString& name, char marker, const QByteArray& data) const {
        const QByteArray segment =
            QByteArray("\xff") + marker + big_endian({static_cast<quint32>(data.size() + 2)}).right(2) + data;
        put(name, file_bytes(path(name)).insert(20, segment));
    }

    /// An EXIF block whose maker note has one text, found by its place in the block.
    void make_camera_jpeg(const QString& name, const QByteArray& make, const QByteArray& header, quint32 tag) const {
        const auto directory = [](std::initializer_list<quint32> entries) {
            return big_endian({static_cast<quint32>(entries.size() / 3)}).right(2) + big_endian(entries) +
                   big_endian({0});
        };
        constexpr quint32 photo = 64;
        constexpr quint32 note = 400;
        const QByteArray contents = header +
                                    directory({tag << 16 | 7, 16, static_cast<quint32>(note + header.size() + 18)}) +
                                    QByteArray("Placename").leftJustified(16, 0);
        QByteArray block = QByteArray("MM\0*\0\0\0\x08", 8) +
                           directory({0x010f0002, static_cast<quint32>(make.size() + 1), 40, 0x87690004, 1, photo});
        block = (block.leftJustified(40, 0) + make).leftJustified(photo, 0) +
                directory({0x927c0007, static_cast<quint32>(contents.size()), note});
        make_jpeg(name);
        insert_segment(name, '\xe1', QByteArray("Exif\0\0", 6) + block.leftJustified(note, 0) + contents);
    }

    /// Gray 64, with these chunks.
    void make_png(const std::map<QByteArray, QByteArray>& chunks) const {
        QByteArray png = file_bytes(save("in.png", image_of({2, 2, rgba8}, {64, 64, 64, 255})));
        for (const auto& [type, data] : chunks) {
            const QByteArray body = type + data;
            const auto sum = static_cast<quint32>(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
            png.insert(33, big_endian({static_cast<quint32>(data.size())}) + body + big_endian({sum}));
        }
        put("in.png", png);
    }

    double red_in_srgb(const QString& name) const {
        convert(name, "srgb.ppm", {}, {.profile = "srgb"});
        return samples_of(picture("srgb.ppm"))[0];
    }
};

TEST_F(Claims, AMakerNoteIsIntactOrNamedAndNeverTellsAStrippedPlace) {
    make_camera_jpeg("known.jpg", "Panasonic", QByteArray("Panasonic\0\0\0", 12), 0x6d);
    make_camera_jpeg("unknown.jpg", "Acme", "", 0x6d);
    ASSERT_EQ(exiftool("-s3 -Panasonic:City known.jpg"), "Placename");
    for (const QString& name : tagged_formats) {
        SCOPED_TRACE(name.toStdString());
        EXPECT_EQ(convert("known.jpg", name), "");
        EXPECT_EQ(exiftool("-s3 -Panasonic:City " + name), "Placename");
        EXPECT_TRUE(mentions(convert("unknown.jpg", name), "maker note"));
        EXPECT_FALSE(all_tags(name).contains("MakerNote"));
        for (const char* source : {"known.jpg", "unknown.jpg"}) {
            convert(source, name, {}, {.strip = Strip::gps});
            EXPECT_FALSE(file_bytes(path(name)).contains("Placename"));
            EXPECT_TRUE(mentions(all_tags(name), "Make: "));
        }
    }
}

TEST_F(Claims, RealMakerNotesSurviveEveryFormat) {
    WARPSHOP_NEED_TEST_DATA();
    for (const char* camera : {"raw/nikon_d2h.nef", "heic/iphone8plus_portrait_p3.heic", "heic/sony_a7s3_10bit.hif"}) {
        make_jpeg("in.jpg");
        exiftool("-tagsFromFile '" + QString::fromStdString(test_data(std::string("images/") + camera)) +
                 "' -make -model -makernotes in.jpg");
        const auto notes_of = [&](const QString& file) {
            return exiftool("-S -MakerNotes:all '--*Preview*' --PreviewIFD:all '--Hidden*' " + file);
        };
        const QString expected = notes_of("in.jpg");
        ASSERT_GT(expected.count('\n'), 3) << camera;
        for (const QString& name : tagged_formats) {
            const bool is_named = convert("in.jpg", name).contains("maker note");
            EXPECT_EQ(notes_of(name), is_named ? "" : expected) << camera << " as " << name.toStdString();
        }
    }
}

TEST_F(Claims, StrippingAllLeavesNoBlock) {
    make_jpeg("in.jpg");
    exiftool(
        "-Artist=Painter -XMP:Title=Title -IPTC:Keywords=harbour -Comment=Remark -EXIF:XResolution=300 "
        "-EXIF:YResolution=300 in.jpg");
    for (const QString& name : tagged_formats) {
        convert("in.jpg", name, {}, {.strip = Strip::all});
        const QString left = exiftool("-a -S -XMP:all -IPTC:all -ExifIFD:all -Comment -Artist " +
                                      QString(name == "a.tif" ? "" : "-EXIF:all ") + name);
        EXPECT_EQ(left, "") << name.toStdString();
    }
}

TEST_F(Claims, AResolutionThatOnlyExifStatesIsKept) {
    make_jpeg("in.jpg");
    exiftool("-JFIF:all= -EXIF:XResolution=300 -EXIF:YResolution=300 -EXIF:ResolutionUnit=inches in.jpg");
    for (const QString& name : tagged_formats) convert("in.jpg", name);
    EXPECT_EQ(exiftool("-s3 -JFIF:XResolution a.jpg"), "300");
    EXPECT_EQ(exiftool("-s3 -XResolution a.tif a.webp"), "300\n300");
    EXPECT_EQ(exiftool("-s3 -PixelsPerUnitX a.png"), "11811");
    EXPECT_TRUE(mentions(convert("in.jpg", "a.ppm"), "300 dpi"));
}

TEST_F(Claims, TextsAreKeptOrNamed) {
    shell(
        "convert -size 4x4 xc:red -strip -define png:include-chunk=tEXt,zTXt -set Author Painter -set Copyright 'Été "
        "写真' in.png");
    exiftool("-PNG:Author=Painter '-PNG:Copyright=Été 写真' -PNG:Comment=Remark in.png");
    EXPECT_EQ(convert("in.png", "a.png"), "");
    EXPECT_EQ(exiftool("-s3 -PNG:Author -PNG:Copyright a.png"), "Painter\nÉté 写真");
    const QString losses = convert("in.png", "a.jpg");
    EXPECT_TRUE(warpshop::mentions(losses, {"Author", "Copyright"}) && !losses.contains("Comment"));
    EXPECT_EQ(convert("a.jpg", "b.jpg"), "");
    EXPECT_EQ(exiftool("-s3 -Comment b.jpg"), "Remark");
}

TEST_F(Claims, APlaceInImageMagicksPngIsStrippedToo) {
    make_jpeg("in.jpg");
    exiftool(
        "-GPSLatitude=48.5 -GPSLatitudeRef=N -Artist=Painter -XMP-iptcExt:LocationShownCity=Placename "
        "-IPTC:Sub-location=Placename in.jpg");
    shell("convert in.jpg in.png");
    ASSERT_TRUE(mentions(all_tags("in.png"), "GPSLatitude"));
    for (const char* source : {"in.png", "in.jpg"}) {
        for (const QString& name : tagged_formats) {
            convert(source, name, {}, {.strip = Strip::gps});
            EXPECT_FALSE(all_tags(name).contains(QRegularExpression("GPS|Placename")))
                << source << all_tags(name).toStdString();
            EXPECT_TRUE(mentions(all_tags(name), "Painter"));
        }
    }
}

TEST_F(Claims, ARegionGoesOnceThePixelsMove) {
    make_jpeg("in.jpg");
    exiftool(
        "-XMP:Title=Kept '-XMP-mwg-rs:RegionInfo={RegionList=[{Name=Ann,Type=Face,Area={X=0.2,Y=0.3,W=0.1,H=0.1}}]}' "
        "'-XMP-MP:RegionInfoMP={Regions=[{PersonDisplayName=Ann,Rectangle=0.1|, 0.2|, 0.1|, 0.1}]}' '-SubjectArea=8 9' "
        "in.jpg");
    EXPECT_EQ(convert("in.jpg", "a.jpg", {"invert", "flip", "flip"}), "");
    EXPECT_EQ(all_tags("a.jpg").count(QRegularExpression("Ann|SubjectArea")), 3);
    const auto expect_gone = [&](const std::vector<std::string>& steps) {
        EXPECT_TRUE(mentions(convert("in.jpg", "a.jpg", steps), "regions"));
        EXPECT_FALSE(all_tags("a.jpg").contains(QRegularExpression("Region|SubjectArea")));
        EXPECT_TRUE(mentions(all_tags("a.jpg"), "Kept"));
    };
    for (const char* step : {"flip", "crop:width=20", "rotate:angle=3"}) expect_gone({step});
    exiftool("-Orientation#=6 in.jpg");
    expect_gone({});
}

TEST_F(Claims, AGainMapIsNamedAndItsClaimGoes) {
    const auto packet = [](const QByteArray& more) {
        return QByteArray("http://ns.adobe.com/xap/1.0/\0", 29) + R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF
            xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/"
            xmlns:C="http://ns.google.com/photos/1.0/container/" xmlns:Item="http://ns.google.com/photos/1.0/container/item/"
            xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" hdrgm:Version="1.0" xmp:Label="Kept">)" +
               more + "</rdf:Description></rdf:RDF></x:xmpmeta>";
    };
    make_jpeg("map.jpg");
    make_jpeg("in.jpg");
    insert_segment("map.jpg", '\xe1', packet({}));
    insert_segment(
        "in.jpg", '\xe1',
        packet(
            R"(<C:Directory><rdf:Seq><rdf:li rdf:parseType="Resource"><C:Item Item:Semantic="GainMap"/></rdf:li></rdf:Seq></C:Directory>)"));
    put("in.jpg", file_bytes(path("in.jpg")) + file_bytes(path("map.jpg")));
    EXPECT_TRUE(mentions(convert("in.jpg", "a.jpg"), "gain map"));
    EXPECT_FALSE(file_bytes(path("a.jpg")).contains("gain-map") || file_bytes(path("a.jpg")).contains("GainMap"));
    EXPECT_TRUE(mentions(all_tags("a.jpg"), "Label: Kept"));
    put("motion.jpg", file_bytes(path("map.jpg")) + "....ftypmp42....moov");
    EXPECT_TRUE(mentions(convert("motion.jpg", "a.jpg"), "video"));
}

TEST_F(Claims, ConvertingToSrgbTagsAnUntaggedPicture) {
    make_jpeg("in.jpg");
    for (const QString& name : tagged_formats) {
        convert("in.jpg", name, {}, {.profile = "srgb"});
        EXPECT_EQ(exiftool("-s3 -ProfileDescription " + name), "sRGB");
    }
    convert("in.jpg", "a.png", {"grayscale"}, {.profile = "srgb"});
    EXPECT_EQ(exiftool("-s3 -ColorSpaceData -ProfileDescription a.png"), "GRAY\nsRGB");
}

TEST_F(Claims, EachWayOfStatingColourIsHeeded) {
    const QByteArray linear = big_endian({100'000});
    for (const auto& [chunks, expected] : std::vector<std::pair<std::map<QByteArray, QByteArray>, double>>{
             {{{"gAMA", linear}}, 137},
             {{{"gAMA", big_endian({45455})}}, 64},
             {{{"gAMA", linear}, {"sRGB", QByteArray(1, 0)}}, 64},
             {{{"cICP", QByteArray("\1\x08\0\1", 4)}, {"sRGB", QByteArray(1, 0)}}, 137}}) {
        make_png(chunks);
        EXPECT_EQ(red_in_srgb("in.png"), expected);
    }
    make_png({{"cICP", QByteArray("\x09\x10\0\1", 4)}});
    EXPECT_TRUE(load_picture(path("in.png")).metadata.origin.holds_light);

    python(R"(
imwrite('curve.tif', np.full((2, 2, 3), 64, 'u1'), extratags=[(301, 'H', 768, list(range(0, 65536, 257)) * 3)])
p3 = [n for x in (680, 320, 265, 690, 150, 60) for n in (x, 1000)]
imwrite('p3.tif', np.tile(np.uint8([200, 100, 50]), (2, 2, 1)), extratags=[(319, '2I', 6, p3)]))");
    EXPECT_EQ(red_in_srgb("curve.tif"), 137);
    EXPECT_EQ(red_in_srgb("p3.tif"), 215);

    save("gamma.jpg", image_of({8, 8, gray8}, {64}));
    exiftool("-EXIF:ColorSpace#=65535 -EXIF:Gamma=1 gamma.jpg");
    EXPECT_EQ(red_in_srgb("gamma.jpg"), 137);

    QByteArray bmp = file_bytes(save("a.bmp", image_of({2, 2, rgba8, true}, {64, 64, 64, 255})));
    std::array<quint32, 13> calibrated{0, 640, 330, 30, 300, 600, 100, 150, 60, 790, 65536, 65536, 65536};
    put("a.bmp", bmp.replace(70, sizeof calibrated,
                             QByteArrayView(reinterpret_cast<const char*>(calibrated.data()), sizeof calibrated)));
    EXPECT_EQ(red_in_srgb("a.bmp"), 137);
}

TEST_F(Claims, ReplacingTheOriginalNamesTheQualityThatItCosts) {
    shell("convert -size 40x30 plasma: -quality 98 a.jpg; convert a.jpg -define webp:lossless=true a.webp");
    EXPECT_EQ(convert("a.jpg", "b.jpg"), "");
    EXPECT_TRUE(mentions(convert("a.jpg", "a.jpg"), "compressed again"));
    EXPECT_TRUE(mentions(convert("a.jpg", "a.jpg", {}, {.quality = 92}), "quality 98"));
    EXPECT_EQ(convert("a.webp", "a.webp"), "");
    EXPECT_TRUE(mentions(convert("a.webp", "a.webp", {}, {.quality = 92}), "lossless"));
}

TEST_F(Claims, AJpegWithNoEndMarkerOpensOnlyIfItIsWhole) {
    for (const QString how : {"", "-interlace JPEG ", "-colorspace Gray "}) {
        shell("convert -size 64x48 -seed 1 plasma: " + how + "a.jpg");
        const QByteArray whole = file_bytes(path("a.jpg"));
        const Picture unended = load_picture(put("b.jpg", whole.chopped(2)));
        EXPECT_EQ(level_difference(unended.image, picture("a.jpg")), 0);
        EXPECT_TRUE(mentions(unended.notes.join(u' '), "end marker"));
        EXPECT_TRUE(mentions(load_error(put("b.jpg", whole.chopped(12))), "cut off"));
        EXPECT_TRUE(mentions(load_error(put("b.jpg", whole.first(whole.lastIndexOf("\xff\xda")))), "cut off"));
    }
}

}  // namespace
}  // namespace warpshop::test
