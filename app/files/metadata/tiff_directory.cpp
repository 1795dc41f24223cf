#include "app/files/metadata/tiff_directory.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace warpshop {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Bytes in one value; 0 for an unknown type.
int type_size(uint16_t type) {
    constexpr std::array sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < sizes.size() ? sizes[type] : 0;
}

QByteArray byte_swapped(QByteArray data, uint16_t type) {
    constexpr uint16_t signed_rational = 10;
    const int unit = type == TiffField::rational || type == signed_rational ? 4 : type_size(type);
    for (qsizetype at = 0; unit > 1 && at + unit <= data.size(); at += unit) {
        std::reverse(data.data() + at, data.data() + at + unit);
    }
    return data;
}

}  // namespace

TiffField TiffField::number(Type type, uint32_t value) {
    return {type, QByteArray(reinterpret_cast<const char*>(&value), type_size(type))};
}

TiffField TiffField::fraction(double value) {
    const uint32_t denominator = value == std::round(value) ? 1 : 1000;
    const auto numerator = static_cast<uint32_t>(std::lround(std::clamp(value, 0.0, 1e6) * denominator));
    return {rational, number(u32, numerator).data + number(u32, denominator).data};
}

uint64_t TiffField::count() const { return data.size() / type_size(type); }

uint64_t TiffField::at(uint64_t index) const {
    uint64_t value = 0;
    if (index < count()) std::memcpy(&value, data.constData() + index * type_size(type), type_size(type));
    return value;
}

uint64_t TiffDirectory::number(uint16_t tag, uint64_t otherwise) const {
    return has(tag) ? fields.at(tag).at(0) : otherwise;
}

QByteArray TiffDirectory::data(uint16_t tag) const { return has(tag) ? fields.at(tag).data : QByteArray(); }

TiffReader::TiffReader(QByteArrayView bytes) : bytes_(bytes), big_endian_(bytes.startsWith("MM")) {
    if (!big_endian_ && !bytes.startsWith("II")) return;
    if (number(2, 2) == 42) word_ = 4;
    if (number(2, 2) == 43) word_ = 8;
}

bool TiffReader::holds(uint64_t offset, uint64_t size) const {
    const auto end = static_cast<uint64_t>(bytes_.size());
    return offset <= end && size <= end - offset;
}

uint64_t TiffReader::number(uint64_t offset, int size) const {
    if (!holds(offset, size)) return 0;
    uint64_t value = 0;
    for (int index = 0; index < size; ++index) {
        value = value << 8U | static_cast<uint8_t>(bytes_.data()[offset + (big_endian_ ? index : size - 1 - index)]);
    }
    return value;
}

TiffDirectory TiffReader::first() const { return directory(number(word_, word_)); }

TiffDirectory TiffReader::directory(uint64_t offset) const {
    TiffDirectory result;
    if (offset == 0) return result;
    const int count_size = big_tiff() ? 8 : 2;
    const int entry_size = 4 + 2 * word_;
    const uint64_t entries = std::min<uint64_t>(number(offset, count_size), UINT16_MAX);
    result.cut_off = !holds(offset, count_size + entries * entry_size + word_);
    // Fields may overlap, so a small file could otherwise ask for any amount of memory.
    uint64_t budget = std::min<uint64_t>(2 * bytes_.size(), uint64_t{128} << 20U);
    uint64_t entry = offset + count_size;
    for (uint64_t index = 0; index < entries && holds(entry, entry_size); ++index, entry += entry_size) {
        const auto type = static_cast<uint16_t>(number(entry + 2, 2));
        const uint64_t size = std::min<uint64_t>(number(entry + 4, word_), UINT32_MAX) * type_size(type);
        const uint64_t slot = entry + 4 + word_;
        const uint64_t start = size > static_cast<uint64_t>(word_) ? number(slot, word_) : slot;
        result.cut_off = result.cut_off || !holds(start, size);
        if (size == 0 || size > budget || !holds(start, size)) continue;
        budget -= size;
        const QByteArray data(bytes_.data() + start, static_cast<qsizetype>(size));
        result.fields.try_emplace(static_cast<uint16_t>(number(entry, 2)),
                                  TiffField{type, big_endian_ ? byte_swapped(data, type) : data, start});
    }
    result.next = number(entry, word_);
    return result;
}

TiffWriter::TiffWriter(QByteArray& bytes, bool big_endian) : bytes_(bytes), big_endian_(big_endian) {
    if (bytes.isEmpty()) bytes = (big_endian ? "MM" : "II") + encoded(TiffField::u16, 42) + QByteArray(4, 0);
}

QByteArray TiffWriter::encoded(const TiffField& field) const {
    return big_endian_ ? byte_swapped(field.data, field.type) : field.data;
}

QByteArray TiffWriter::encoded(TiffField::Type type, uint64_t value) const {
    return encoded(TiffField::number(type, static_cast<uint32_t>(value)));
}

uint32_t TiffWriter::append(const TiffDirectory& directory) {
    const auto append_aligned = [this](const QByteArray& data) {
        bytes_.append(bytes_.size() % 2, 0).append(data);
        return static_cast<uint32_t>(bytes_.size() - data.size());
    };
    QByteArray table = encoded(TiffField::u16, directory.fields.size());
    for (const auto& [tag, field] : directory.fields) {
        const QByteArray data = encoded(field);
        table +=
            encoded(TiffField::u16, tag) + encoded(TiffField::u16, field.type) + encoded(TiffField::u32, field.count());
        if (data.size() <= 4) {
            table += data.leftJustified(4, 0);
        } else {
            const bool in_place =
                field.offset != 0 && bytes_.mid(static_cast<qsizetype>(field.offset), data.size()) == data;
            table += encoded(TiffField::u32, in_place ? field.offset : append_aligned(data));
        }
    }
    return append_aligned(table + QByteArray(4, 0));
}

void TiffWriter::set_first(uint32_t offset) { bytes_.replace(4, 4, encoded(TiffField::u32, offset)); }

}  // namespace warpshop
