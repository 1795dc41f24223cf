#pragma once

#include <QString>
#include <cstdint>
#include <string_view>

namespace warpshop {

/// Tells whether a file is still the one that was seen earlier. The default stands for no file.
struct FileVersion {
    uint64_t inode = 0;
    int64_t size = -1;
    int64_t modified_ns = 0;

    static FileVersion at(const QString& path);
    static FileVersion of_open_file(int descriptor);
    bool exists() const { return size >= 0; }

    friend bool operator==(const FileVersion&, const FileVersion&) = default;
};

/// Whether writing to one path would replace what the other names, be it there or not. False for an empty path.
bool is_same_file(const QString& first, const QString& second);

/// A name from the system as text. Qt cannot open one that is not UTF-8, so each such name becomes a text of its own
/// that names no file, and that `is_undecodable` knows.
QString decoded_name(std::string_view name);
bool is_undecodable(const QString& path);

}  // namespace warpshop
