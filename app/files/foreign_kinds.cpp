#include "app/files/foreign_kinds.h"

#include <array>
#include <string_view>

namespace warpshop {
namespace {

using namespace std::string_view_literals;

struct Signature {
    size_t offset;
    std::string_view bytes;
    const char* kind;
};

constexpr auto signatures = std::to_array<Signature>({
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

}  // namespace

const char* foreign_kind(QByteArrayView head) {
    const std::string_view text(head.data(), head.size());
    for (const Signature& signature : signatures) {
        if (text.size() > signature.offset && text.substr(signature.offset).starts_with(signature.bytes))
            return signature.kind;
    }
    return nullptr;
}

}  // namespace warpshop
