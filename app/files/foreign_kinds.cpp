#include "app/files/foreign_kinds.h"

#include <array>
#include <string_view>

namespace warpshop {
namespace {

struct Signature {
    size_t offset;
    std::string_view bytes;
    const char* kind;
};

constexpr auto signatures = std::to_array<Signature>({
    {4, "jP  \r\n", "JPEG 2000"},
    {0, "\xff\x4f\xff\x51", "JPEG 2000"},
    {0, "8BPS", "Photoshop"},
    {0, "gimp xcf", "GIMP XCF"},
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
