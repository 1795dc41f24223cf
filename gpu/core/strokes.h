#pragma once

#include <memory>
#include <vector>

namespace warpshop {

struct StrokePoint {
    /// Fractions of the source's width and height.
    float x = 0;
    float y = 0;
    float pressure = 1;

    friend bool operator==(const StrokePoint&, const StrokePoint&) = default;
};

/// One pull of a round brush along straight lines between its points.
struct Stroke {
    std::vector<StrokePoint> points = {};
    /// A fraction of the source's longer side.
    double radius = 0.02;
    /// The part of the radius that has full strength.
    double hardness = 0.5;
    double flow = 1;
    bool erase = false;

    friend bool operator==(const Stroke&, const Stroke&) = default;
};

/// An immutable list. A longer list shares the strokes of the one that it was made from, so that a copy, as in each
/// entry of the history, costs nothing.
class Strokes {
public:
    size_t size() const { return last_ ? last_->count : 0; }
    size_t point_count() const { return last_ ? last_->points : 0; }
    Strokes with(Stroke stroke) const;
    Strokes first(size_t count) const;
    /// In the order of painting, without the first `skipped`. Valid as long as this list.
    std::vector<const Stroke*> list(size_t skipped = 0) const;

    friend bool operator==(const Strokes& one, const Strokes& other);

private:
    struct Link {
        Stroke stroke;
        size_t count;
        size_t points;
        std::shared_ptr<Link> earlier;
    };

    static void release(Link* link);

    std::shared_ptr<Link> last_;
};

}  // namespace warpshop
