#include "app/files/metadata/iptc.h"

#include <QtEndian>

namespace warpshop {
namespace {

constexpr QByteArrayView photoshop_prefix("Photoshop 3.0\0", 14);
constexpr QByteArrayView iptc_resource("8BIM\x04\x04", 6);

bool is_location(int dataset) {
    return dataset == 26 || dataset == 27 || dataset == 90 || dataset == 92 || dataset == 95 || dataset == 100 ||
           dataset == 101;
}

bool is_preview(int dataset) { return dataset >= 200 && dataset <= 202; }

}  // namespace

std::optional<QByteArray> revise_iptc(const QByteArray& iptc, const Revision& revision) {
    constexpr int header_size = 5;
    constexpr int application_record = 2;
    QByteArray revised;
    QByteArrayView rest = iptc;
    while (rest.size() >= header_size && rest[0] == '\x1c') {
        const qsizetype size = header_size + qFromBigEndian<quint16>(rest.data() + 3);
        if (size > rest.size()) return std::nullopt;
        const int dataset = static_cast<uchar>(rest[2]);
        const bool outdated = is_preview(dataset) || (revision.without_location && is_location(dataset));
        if (rest[1] != application_record || !outdated) revised += rest.first(size);
        rest = rest.sliced(size);
    }
    if (rest.count('\0') != rest.size()) return std::nullopt;
    return revised;
}

QByteArray iptc_of_photoshop_segment(QByteArrayView segment) {
    if (!segment.startsWith(photoshop_prefix)) return {};
    // A resource is a signature, a number, a name with its length, a size and the data; name and data are padded.
    for (qsizetype start = photoshop_prefix.size(); start + 12 <= segment.size();) {
        const qsizetype data = start + 12 + qsizetype{static_cast<uchar>(segment[start + 6]) / 2} * 2;
        if (data > segment.size()) break;
        const qsizetype size = qFromBigEndian<quint32>(segment.data() + data - 4);
        if (size > segment.size() - data) break;
        if (segment.sliced(start).startsWith(iptc_resource)) return segment.sliced(data, size).toByteArray();
        start = data + size + size % 2;
    }
    return {};
}

QByteArray photoshop_segment(const QByteArray& iptc) {
    QByteArray name_and_size(6, 0);
    qToBigEndian(static_cast<quint32>(iptc.size()), name_and_size.data() + 2);
    return photoshop_prefix.toByteArray().append(iptc_resource) + name_and_size + iptc + QByteArray(iptc.size() % 2, 0);
}

}  // namespace warpshop
