#pragma once

#include <QByteArray>
#include <QString>
#include <array>
#include <optional>

namespace warpshop {

/// As Lightroom names them, in darktable's order.
inline constexpr std::array<const char*, 5> label_names{"Red", "Yellow", "Green", "Blue", "Purple"};
inline constexpr int most_stars = 5;

/// What culling says of a shot.
struct Rating {
    enum class Flag { none, picked, rejected };

    /// A rejected one has none.
    int stars = 0;
    Flag flag = Flag::none;
    /// One of label_names, or another program's own word.
    QString label = {};

    friend bool operator==(const Rating&, const Rating&) = default;
};

/// As Lightroom, darktable or digiKam state it. Nothing if the packet states none, or cannot be read.
std::optional<Rating> rating_in(const QByteArray& xmp);

/// With the rating in the words of all three, and the rest as it was. Nothing if that cannot be done.
std::optional<QByteArray> with_rating(const QByteArray& xmp, const Rating& rating);

}  // namespace warpshop
