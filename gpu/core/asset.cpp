#include "gpu/core/asset.h"

#include <xxhash.h>

#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "gpu/core/error.h"

namespace warpshop {
namespace {

std::string bytes_of(const std::string& path, size_t most_bytes) {
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw UsageError(error == std::errc::no_such_file_or_directory ? "it is missing" : error.message());
    if (size > most_bytes) throw UsageError("it is larger than " + std::to_string(most_bytes >> 20U) + " MB");
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
        throw UsageError("it cannot be read");
    return bytes;
}

std::string hash_of(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    std::ostringstream digits;
    digits.imbue(std::locale::classic());
    digits << std::hex << std::setfill('0') << std::setw(16) << hash.high64 << std::setw(16) << hash.low64;
    return digits.str();
}

}  // namespace

Asset open_asset(const AssetKind& kind, const std::string& path, const std::string& hash) {
    if (path.empty()) return {};
    Asset asset{std::filesystem::absolute(path).string(), hash};
    try {
        const std::string bytes = bytes_of(asset.path, kind.most_bytes);
        const std::string found = hash_of(bytes);
        if (!hash.empty() && found != hash) throw UsageError("it has changed since it was chosen; choose it again");
        asset.content = std::make_shared<const std::any>(kind.parse(bytes));
        asset.hash = found;
        // With links resolved, a relative name leads to it from any folder.
        std::error_code error;
        if (const auto real = std::filesystem::canonical(asset.path, error); !error) asset.path = real.string();
    } catch (const UsageError& error) {
        asset.problem = "cannot use '" + asset.path + "': " + error.what();
    }
    return asset;
}

}  // namespace warpshop
