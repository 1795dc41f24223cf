#pragma once

#include "gpu/core/lane.h"
#include "gpu/core/warp.h"

namespace warpshop {

template <class Real>
struct PlaceOf {
    Real x;
    Real y;
};

/// A Bend in floats, for any lane type.
class LaneBend {
public:
    LaneBend() = default;
    explicit LaneBend(const Bend& bend) {
        for (int term = 0; term < Bend::terms; ++term)
            terms_[term] = static_cast<float>(bend.factors[term] - (term == 0 ? 1 : 0));
    }

    /// The factor less 1, which a float holds more precisely.
    template <class Real>
    WARPSHOP_HD Real stretch_at(const Real& distance) const {
        const Real within = smaller_of(distance, 1);
        Real sum = terms_[Bend::terms - 1];
        WARPSHOP_UNROLL
        for (int term = Bend::terms - 2; term >= 0; --term) sum = multiply_add(sum, within, terms_[term]);
        return sum;
    }

private:
    float terms_[Bend::terms] = {};
};

/// A Warp in floats: from a pixel's column and row to the place of its centre.
class PixelMap {
public:
    PixelMap() = default;
    explicit PixelMap(const Warp& warp)
        : inner_(warp.inner.after(Affine::shift(0.5, 0.5))),
          bends_(warp.bend.has_value()),
          bend_(warp.bend.value_or(Bend())),
          outer_(warp.outer) {}

    /// A kernel that knows the warp to be affine saves the registers for the rest.
    template <bool MayBend = true, class Real>
    WARPSHOP_HD PlaceOf<Real> at(const Real& x, float y) const {
        if constexpr (!MayBend) return inner_.top(x, y);
        PlaceOf<Real> place = inner_(x, y);
        if (!bends_) return place;
        const Real factor = 1 + bend_.stretch_at(square_root(place.x * place.x + place.y * place.y));
        return outer_(place.x * factor, place.y * factor);
    }

    template <class Column>
    WARPSHOP_HD PlaceOf<RealAt<Column>> operator()(Column column, int row) const {
        return at(place_of(column), static_cast<float>(row));
    }

private:
    struct Linear {
        float xx = 0;
        float xy = 0;
        float dx = 0;
        float yx = 0;
        float yy = 0;
        float dy = 0;

        Linear() = default;
        explicit Linear(const Affine& map)
            : xx(static_cast<float>(map.xx)),
              xy(static_cast<float>(map.xy)),
              dx(static_cast<float>(map.dx)),
              yx(static_cast<float>(map.yx)),
              yy(static_cast<float>(map.yy)),
              dy(static_cast<float>(map.dy)) {}

        /// A pixel on a hard edge falls to the same side on every processor.
        template <class Real, class Down>
        WARPSHOP_HD PlaceOf<Real> operator()(const Real& x, const Down& y) const {
            return {rounded_product(xx, x) + (rounded_product(xy, y) + dx),
                    rounded_product(yx, x) + (rounded_product(yy, y) + dy)};
        }
    };

    struct Divided {
        Linear top;
        bool divides = false;
        float wx = 0;
        float wy = 0;
        float w = 1;

        Divided() = default;
        explicit Divided(const Projection& map)
            : top(map.top),
              divides(!map.is_affine()),
              wx(static_cast<float>(map.wx)),
              wy(static_cast<float>(map.wy)),
              w(static_cast<float>(map.w)) {}

        template <class Real, class Down>
        WARPSHOP_HD PlaceOf<Real> operator()(const Real& x, const Down& y) const {
            PlaceOf<Real> place = top(x, y);
            if (!divides) return place;
            const Real scale = 1 / (rounded_product(wx, x) + (rounded_product(wy, y) + w));
            return {rounded_product(place.x, scale), rounded_product(place.y, scale)};
        }
    };

    Divided inner_;
    bool bends_ = false;
    LaneBend bend_;
    Divided outer_;
};

}  // namespace warpshop
