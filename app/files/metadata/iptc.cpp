#include "app/files/metadata/iptc.h"

#include "app/files/metadata/exiv2.h"

namespace warpshop {
namespace {

Exiv2::IptcData decode_iptc(const QByteArray& iptc) {
    Exiv2::IptcData records;
    if (Exiv2::IptcParser::decode(records, exiv2_bytes(iptc), iptc.size()) != 0 ||
        (records.empty() && iptc.count('\0') != iptc.size())) {
        throw std::runtime_error("no IPTC");
    }
    return records;
}

}  // namespace

std::optional<QByteArray> revise_iptc(const QByteArray& iptc, const Revision& revision) {
    return with_exiv2([&] {
        Exiv2::IptcData records = decode_iptc(iptc);
        for (auto record = records.begin(); record != records.end();) {
            const QString name = QString::fromStdString(record->tagName());
            const bool goes = name.startsWith("Preview") || revision.strips(name) ||
                              revision.gives_away(name, text_of(record->toString()));
            record = goes ? records.erase(record) : std::next(record);
        }
        return bytes_of(Exiv2::IptcParser::encode(records));
    });
}

std::optional<QByteArray> iptc_of_file(QByteArrayView file) {
    return with_exiv2([&] {
        const auto image = Exiv2::ImageFactory::open(exiv2_bytes(file), file.size());
        image->readMetadata();
        return bytes_of(Exiv2::IptcParser::encode(image->iptcData()));
    });
}

QByteArray photoshop_segment(const QByteArray& iptc) {
    const auto resources =
        with_exiv2([&] { return bytes_of(Exiv2::Photoshop::setIptcIrb(nullptr, 0, decode_iptc(iptc))); });
    return QByteArray("Photoshop 3.0", 14) + resources.value();
}

}  // namespace warpshop
