#pragma once

#include <QByteArray>
#include <cstdint>
#include <map>
#include <optional>

namespace warpshop {

/// One entry of a TIFF directory, the structure that EXIF is made of too.
struct TiffField {
    enum Type : uint16_t { byte = 1, ascii = 2, u16 = 3, u32 = 4, rational = 5, undefined = 7 };

    uint16_t type = byte;
    /// In this machine's byte order.
    QByteArray data = {};
    /// Where the data was found.
    uint64_t offset = 0;

    static TiffField number(Type type, uint32_t value);
    static TiffField fraction(double value);
    uint64_t count() const;
    /// Of an unsigned integer field; 0 beyond its end.
    uint64_t at(uint64_t index) const;
};

struct TiffDirectory {
    std::map<uint16_t, TiffField> fields;
    /// The offset of the next directory, or 0.
    uint64_t next = 0;
    /// Whether some of it lies beyond the end of the bytes.
    bool cut_off = false;

    bool has(uint16_t tag) const { return fields.contains(tag); }
    uint64_t number(uint16_t tag, uint64_t otherwise = 0) const;
    QByteArray data(uint16_t tag) const;
};

/// Finds the directories in a classic TIFF, a BigTIFF or an EXIF block. Reads nothing beyond the bytes.
class TiffReader {
public:
    explicit TiffReader(QByteArrayView bytes);

    bool big_endian() const { return big_endian_; }
    bool big_tiff() const { return word_ == 8; }
    TiffDirectory first() const;
    /// Empty for offset 0.
    TiffDirectory directory(uint64_t offset) const;

private:
    bool holds(uint64_t offset, uint64_t size) const;
    uint64_t number(uint64_t offset, int size) const;

    QByteArrayView bytes_;
    bool big_endian_;
    /// Bytes in an offset or a count; 0 if this is no TIFF structure.
    int word_ = 0;
};

/// Appends directories to a classic TIFF structure.
class TiffWriter {
public:
    /// Writes a header first if `bytes` is empty.
    TiffWriter(QByteArray& bytes, bool big_endian);

    /// Returns the directory's offset. A field whose data already lies at its own offset is not written again.
    uint32_t append(const TiffDirectory& directory);
    void set_first(uint32_t offset);

private:
    QByteArray encoded(const TiffField& field) const;
    QByteArray encoded(TiffField::Type type, uint64_t value) const;

    QByteArray& bytes_;
    bool big_endian_;
};

}  // namespace warpshop
