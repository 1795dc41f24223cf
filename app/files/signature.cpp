#include "app/files/signature.h"

#include <array>
#include <string_view>

#include "app/files/codecs/reading.h"

namespace warpshop {
namespace {

using namespace std::string_view_literals;

template <class Meaning>
struct Signature {
    size_t offset;
    std::string_view bytes;
    Meaning meaning;
};

/// Looked at first, because some of them also begin like a TIFF file.
constexpr auto refused = std::to_array<Signature<const char*>>({
    {0, "II*\0\x10\0\0\0CR"sv, "camera RAW (Canon CR2)"},
    {4, "ftypcrx ", "camera RAW (Canon CR3)"},
    {6, "HEAPCCDR", "camera RAW (Canon CRW)"},
    {0, "FUJIFILM", "camera RAW (Fujifilm RAF)"},
    {0, "IIRO", "camera RAW (Olympus ORF)"},
    {0, "IIRS", "camera RAW (Olympus ORF)"},
    {0, "MMOR", "camera RAW (Olympus ORF)"},
    {0, "IIU\0"sv, "camera RAW (Panasonic RW2)"},
    {0, "\0MRM"sv, "camera RAW (Minolta MRW)"},
    {0, "FOVb", "camera RAW (Sigma X3F)"},
    {4, "ftypavi", "AVIF"},
    {4, "ftyphe", "HEIC"},
    {4, "ftypmif1", "HEIC (HEIF)"},
    {4, "ftypmsf1", "HEIC (HEIF)"},
    {0, "\xff\x0a", "JPEG XL"},
    {4, "JXL \r\n", "JPEG XL"},
    {4, "jP  \r\n", "JPEG 2000"},
    {0, "\xff\x4f\xff\x51", "JPEG 2000"},
    {0, "8BPS", "Photoshop"},
    {0, "gimp xcf", "GIMP XCF"},
    {0, "v/1\x01", "OpenEXR"},
    {0, "#?RADIANCE", "Radiance HDR"},
    {0, "%PDF", "PDF"},
    {0, "<svg", "SVG"},
    {0, "<?xml", "SVG or other XML"},
    {0, "P7\n", "PAM"},
    {0, "PF\n", "PFM"},
    {0, "Pf\n", "PFM"},
});

constexpr auto offered = std::to_array<Signature<FileFormat>>({
    {0, "\x89PNG", FileFormat::png},
    {0, "\xff\xd8\xff", FileFormat::jpeg},
    {0, "II*\0"sv, FileFormat::tiff},
    {0, "MM\0*"sv, FileFormat::tiff},
    {0, "II+\0"sv, FileFormat::tiff},
    {0, "MM\0+"sv, FileFormat::tiff},
    {8, "WEBP", FileFormat::webp},
    {0, "GIF8", FileFormat::gif},
    {0, "BM", FileFormat::bmp},
});

}  // namespace

FileFormat format_of_content(QByteArrayView bytes) {
    const std::string_view text(bytes.data(), bytes.size());
    const auto matches = [&](const auto& signature) {
        return text.size() > signature.offset && text.substr(signature.offset).starts_with(signature.bytes);
    };
    for (const auto& signature : refused) {
        if (matches(signature)) throw Unsupported(signature.meaning);
    }
    for (const auto& signature : offered) {
        if (matches(signature)) return signature.meaning;
    }
    if (text.size() > 1 && text[0] == 'P' && text[1] >= '1' && text[1] <= '6') return FileFormat::pnm;
    throw Error("it is not a PNG, JPEG, TIFF, WebP, BMP, PNM or GIF picture");
}

}  // namespace warpshop
