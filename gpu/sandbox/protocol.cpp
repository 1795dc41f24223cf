#include "gpu/sandbox/protocol.h"

#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "gpu/core/error.h"
#include "gpu/core/spots.h"

namespace warpshop::sandbox {
namespace {

/// It matches `Points` in resources/prelude/common.h.
struct PointsArgument {
    int count = 0;
    std::array<std::array<float, 2>, 16> at = {};
};

/// It matches `Spots` there.
struct SpotsArgument {
    int count = 0;
    std::array<std::array<float, 5>, most_spots> at = {};
};

PointsArgument points_argument(const Points& given) {
    PointsArgument points;
    for (const Point& point : given) {
        points.at.at(points.count++) = {static_cast<float>(point.x), static_cast<float>(point.y)};
    }
    return points;
}

SpotsArgument spots_argument(const Spots& given) {
    SpotsArgument spots;
    for (const Spot& spot : given) {
        const Point from = spot.from.value_or(spot.center);
        std::ranges::copy(std::array{spot.center.x, spot.center.y, spot.radius, from.x, from.y},
                          spots.at.at(spots.count++).begin());
    }
    return spots;
}

template <class Bytes, class Transfer>
bool transfer_all(Bytes bytes, const Transfer& transfer) {
    while (!bytes.empty()) {
        const ssize_t moved = transfer(bytes);
        if (moved < 0 && errno == EINTR) continue;
        if (moved <= 0) return false;
        bytes = bytes.subspan(static_cast<size_t>(moved));
    }
    return true;
}

}  // namespace

Text to_text(std::string_view words) {
    Text text{};
    words.copy(text.data(), text.size() - 1);
    return text;
}

Plane plane_of(const ImageInfo& info, size_t offset, size_t pitch) {
    return {offset, pitch, info.width, info.height, info.pixel_bytes(), info.format, info.has_alpha};
}

ParameterBytes pack_parameters(const Step& step, const ImageInfo& input) {
    ParameterBytes bytes{};
    size_t used = 0;
    const auto append = [&](const auto& member) {
        std::memcpy(&bytes.at(used), &member, sizeof member);
        used += sizeof member;
    };
    for (const Parameter& parameter : step.filter->parameters) {
        if (parameter.type == ParameterType::integer) append(step.integer(parameter.id));
        if (parameter.type == ParameterType::real) append(static_cast<float>(step.number(parameter.id)));
        if (parameter.type == ParameterType::choice) append(step.choice_index(parameter.id));
        if (parameter.type == ParameterType::points) append(points_argument(step.get<Points>(parameter.id)));
        if (parameter.type == ParameterType::spots) append(spots_argument(step.get<Spots>(parameter.id)));
        if (parameter.type != ParameterType::color) continue;
        for (const double fraction : step.get<Color>(parameter.id)) append(static_cast<float>(fraction));
    }
    if (const auto further = step.filter->for_users.values) std::ranges::for_each(further(step, input), append);
    return bytes;
}

std::string parameters_struct(const Filter& filter) {
    constexpr std::array type_names{"int", "float", "int", "Points", "Color", "Spots"};
    constexpr std::array sizes{sizeof(int),       sizeof(float),        sizeof(int), sizeof(PointsArgument),
                               3 * sizeof(float), sizeof(SpotsArgument)};
    std::string text = "struct Parameters {";
    size_t bytes = 0;
    for (const Parameter& parameter : filter.parameters) {
        if (parameter.is_free_text()) continue;
        text += std::string(" ") + type_names.at(static_cast<size_t>(parameter.type)) + ' ' + parameter.id + ';';
        bytes += sizes.at(static_cast<size_t>(parameter.type));
    }
    if (bytes > most_parameter_bytes) throw UsageError("the parameters take more than 2 KB");
    return text + filter.for_users.members + " };";
}

bool send_all(int socket, std::span<const std::byte> bytes) {
    return transfer_all(bytes, [socket](auto rest) { return send(socket, rest.data(), rest.size(), MSG_NOSIGNAL); });
}

bool receive_all(int socket, std::span<std::byte> bytes) {
    return transfer_all(bytes, [socket](auto rest) { return recv(socket, rest.data(), rest.size(), 0); });
}

}  // namespace warpshop::sandbox
