#include "app/files/metadata/rating.h"

#include <QStringList>
#include <algorithm>
#include <set>

#include "app/files/metadata/exiv2.h"

namespace warpshop {
namespace {

constexpr const char* stars_key = "Xmp.xmp.Rating";
constexpr const char* label_key = "Xmp.xmp.Label";
constexpr const char* pick_key = "Xmp.xmpDM.pick";
constexpr const char* digikam_pick_key = "Xmp.digiKam.PickLabel";
constexpr const char* digikam_label_key = "Xmp.digiKam.ColorLabel";
constexpr const char* darktable_labels_key = "Xmp.darktable.colorlabels";

const QStringList& digikam_labels() {
    static const QStringList names{"", "Red", "Orange", "Yellow", "Green", "Blue", "Purple", "Gray", "Black", "White"};
    return names;
}

/// The first of a list. By its text, since a key can be made only once a file has declared its prefix.
std::optional<QString> first_value(const Exiv2::XmpData& properties, std::string_view key) {
    const auto found = std::ranges::find(properties, key, &Exiv2::Xmpdatum::key);
    if (found == properties.end() || found->count() == 0) return std::nullopt;
    return QString::fromStdString(found->toString(0)).trimmed();
}

std::optional<Rating> rating_among(const Exiv2::XmpData& properties) {
    bool is_stated = false;
    const auto number = [&](const char* key, int otherwise = 0) {
        const std::optional<QString> text = first_value(properties, key);
        is_stated = is_stated || text;
        return text ? qRound(std::clamp(text->toDouble(), -1.0, 99.0)) : otherwise;
    };
    const int stars = number(stars_key);
    const int pick = number(pick_key);
    const int digikam_pick = number(digikam_pick_key);
    Rating rating;
    if (stars < 0 || pick < 0 || digikam_pick == 1) {
        rating.flag = Rating::Flag::rejected;
    } else {
        rating = {std::min(stars, most_stars),
                  pick > 0 || digikam_pick == 3 ? Rating::Flag::picked : Rating::Flag::none};
    }
    // Each of these two keeps an older `Label` that it has found.
    const auto darktable_label = static_cast<size_t>(number(darktable_labels_key, -1));
    rating.label = darktable_label < label_names.size() ? label_names.at(darktable_label)
                                                        : digikam_labels().value(number(digikam_label_key));
    if (rating.label.isEmpty()) rating.label = first_value(properties, label_key).value_or("");
    return is_stated || !rating.label.isEmpty() ? std::optional(rating) : std::nullopt;
}

void erase_property(Exiv2::XmpData& properties, std::string_view key) {
    const auto found = std::ranges::find(properties, key, &Exiv2::Xmpdatum::key);
    if (found != properties.end()) properties.erase(found);
}

void set_label(Exiv2::XmpData& properties, const QString& label) {
    const bool is_darktables = std::ranges::count(properties, "darktable", &Exiv2::Xmpdatum::groupName) > 0;
    for (const char* key : {label_key, digikam_label_key, darktable_labels_key}) erase_property(properties, key);
    if (label.isEmpty()) return;
    properties[label_key] = label.toStdString();
    if (const qsizetype index = digikam_labels().indexOf(label); index > 0)
        properties[digikam_label_key] = std::to_string(index);
    if (const auto* known = std::find(label_names.begin(), label_names.end(), label);
        is_darktables && known != label_names.end()) {
        Exiv2::XmpArrayValue labels(Exiv2::xmpSeq);
        labels.read(std::to_string(known - label_names.begin()));
        properties.add(Exiv2::XmpKey(darktable_labels_key), &labels);
    }
}

std::multiset<std::pair<std::string, std::string>> entries_of(const Exiv2::XmpData& properties) {
    std::multiset<std::pair<std::string, std::string>> entries;
    for (const Exiv2::Xmpdatum& datum : properties) entries.emplace(datum.key(), datum.toString());
    return entries;
}

}  // namespace

std::optional<Rating> rating_in(const QByteArray& xmp) {
    return with_exiv2([&] { return rating_among(decode_xmp(xmp)); }).value_or(std::nullopt);
}

std::optional<QByteArray> with_rating(const QByteArray& xmp, const Rating& rating) {
    return with_exiv2([&] {
        Exiv2::XmpData properties = decode_xmp(xmp);
        const std::optional<Rating> own = rating_among(properties);
        const bool is_rejected = rating.flag == Rating::Flag::rejected;
        // What has not changed stays in its writer's words, which may say more than ours.
        if (!own || own->stars != rating.stars || own->flag != rating.flag)
            properties[stars_key] = std::to_string(is_rejected ? -1 : rating.stars);
        if (own.value_or(Rating()).flag != rating.flag) {
            const bool is_picked = rating.flag == Rating::Flag::picked;
            properties[pick_key] = is_rejected ? "-1" : is_picked ? "1" : "0";
            properties[digikam_pick_key] = is_rejected ? "1" : is_picked ? "3" : "0";
            erase_property(properties, "Xmp.xmpDM.good");
        }
        if (own.value_or(Rating()).label != rating.label) set_label(properties, rating.label);
        QByteArray written = encode_xmp(properties, Exiv2::XmpParser::omitPacketWrapper);
        if (entries_of(decode_xmp(written)) != entries_of(properties)) throw std::runtime_error("a part would be lost");
        return written;
    });
}

}  // namespace warpshop
