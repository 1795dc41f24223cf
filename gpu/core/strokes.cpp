#include "gpu/core/strokes.h"

#include <algorithm>
#include <utility>

namespace warpshop {

Strokes Strokes::with(Stroke stroke) const {
    const size_t points = point_count() + stroke.points.size();
    Strokes longer;
    longer.last_ = {new Link{std::move(stroke), size() + 1, points, last_}, release};
    return longer;
}

Strokes Strokes::first(size_t count) const {
    Strokes shorter = *this;
    while (shorter.size() > count) shorter.last_ = shorter.last_->earlier;
    return shorter;
}

std::vector<const Stroke*> Strokes::list(size_t skipped) const {
    std::vector<const Stroke*> strokes;
    for (const Link* link = last_.get(); link != nullptr && link->count > skipped; link = link->earlier.get()) {
        strokes.push_back(&link->stroke);
    }
    std::ranges::reverse(strokes);
    return strokes;
}

// Freeing a link frees the one before it. Nested, that would overflow the stack, so the outermost call does it in turn.
void Strokes::release(Link* link) {
    thread_local Link** next = nullptr;
    if (next != nullptr) {
        *next = link;
        return;
    }
    next = &link;
    while (link != nullptr) delete std::exchange(link, nullptr);
    next = nullptr;
}

bool operator==(const Strokes& one, const Strokes& other) {
    if (one.size() != other.size() || one.point_count() != other.point_count()) return false;
    const Strokes::Link* left = one.last_.get();
    const Strokes::Link* right = other.last_.get();
    for (; left != right; left = left->earlier.get(), right = right->earlier.get()) {
        if (left->stroke != right->stroke) return false;
    }
    return true;
}

}  // namespace warpshop
