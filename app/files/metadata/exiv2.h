#pragma once

#include <QByteArray>
#include <QString>
#include <exiv2/exiv2.hpp>
#include <mutex>
#include <optional>

namespace warpshop {

/// The fields of an EXIF block or of a TIFF file that describe the picture.
struct Exif {
    Exiv2::ExifData fields;
    Exiv2::ByteOrder byte_order = Exiv2::littleEndian;
};

/// Exiv2's XMP toolkit has one table of namespaces for all threads, and every one of its parsers may reach it.
inline std::mutex exiv2_mutex;

/// What `work` returns, or nothing if Exiv2 finds the data damaged.
template <class Work>
auto with_exiv2(const Work& work) -> std::optional<decltype(work())> {
    const std::scoped_lock lock(exiv2_mutex);
    Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
#if !EXIV2_TEST_VERSION(0, 28, 0) && defined(EXV_ENABLE_BMFF)
    Exiv2::enableBMFF();  // for Canon's CR3
#endif
    try {
        return work();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

inline const Exiv2::byte* exiv2_bytes(QByteArrayView bytes) {
    return reinterpret_cast<const Exiv2::byte*>(bytes.data());
}

// These two are for work within with_exiv2.
inline Exiv2::XmpData decode_xmp(const QByteArray& xmp) {
    Exiv2::XmpData properties;
    if (xmp.trimmed().isEmpty()) return properties;
    // Some programs pad the packet with zeros.
    const std::string packet = xmp.left(xmp.lastIndexOf('>') + 1).toStdString();
    if (Exiv2::XmpParser::decode(properties, packet) != 0) throw std::runtime_error("no XMP");
    return properties;
}

inline QByteArray encode_xmp(const Exiv2::XmpData& properties, uint16_t flags = 0) {
    std::string packet;
    if (Exiv2::XmpParser::encode(packet, properties, Exiv2::XmpParser::useCompactFormat | flags, 1) != 0)
        throw std::runtime_error("no XMP");
    return QByteArray::fromStdString(packet);
}

/// Older programs write Latin-1.
inline QString text_of(const std::string& bytes) {
    return QByteArrayView(bytes).isValidUtf8() ? QString::fromStdString(bytes) : QString::fromLatin1(bytes);
}

inline QByteArray bytes_of(const Exiv2::Exifdatum& field, Exiv2::ByteOrder order = Exiv2::littleEndian) {
    QByteArray bytes(static_cast<qsizetype>(field.size()), 0);
    if (!bytes.isEmpty()) field.copy(reinterpret_cast<Exiv2::byte*>(bytes.data()), order);
    return bytes;
}

inline QByteArray bytes_of(const Exiv2::DataBuf& buffer) {
#if EXIV2_TEST_VERSION(0, 28, 0)
    return QByteArrayView(buffer.c_data(), static_cast<qsizetype>(buffer.size())).toByteArray();
#else
    return QByteArrayView(buffer.pData_, buffer.size_).toByteArray();
#endif
}

}  // namespace warpshop
