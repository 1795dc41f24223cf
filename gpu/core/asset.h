#pragma once

#include <any>
#include <memory>
#include <string>
#include <string_view>

namespace warpshop {

/// A kind of file that steps need.
struct AssetKind {
    std::string name;
    /// Empty for a picture, which has many.
    std::string extension;
    size_t most_bytes = 0;
    /// Throws UsageError.
    std::any (*parse)(std::string_view bytes) = nullptr;
};

/// Such a file, as it was when it was read.
struct Asset {
    /// Absolute; empty where none is chosen.
    std::string path = {};
    /// XXH3-128, in lower-case hexadecimal.
    std::string hash = {};
    std::shared_ptr<const std::any> content = {};
    /// Why it has no content. A step with such an asset refuses every picture.
    std::string problem = {};

    /// Null where it has none.
    template <class Content>
    const Content* as() const {
        return std::any_cast<Content>(content.get());
    }
    friend bool operator==(const Asset& one, const Asset& other) {
        return one.path == other.path && one.hash == other.hash && one.problem == other.problem;
    }
};

/// With a `hash`, any other file in its place is a problem.
Asset open_asset(const AssetKind& kind, const std::string& path, const std::string& hash = {});

}  // namespace warpshop
