#include "gpu/select/finder.h"

#include <algorithm>
#include <utility>

#include "gpu/core/error.h"
#include "gpu/core/lane.h"
#include "gpu/cpu/backend.h"
#include "gpu/cuda/device.h"
#include "gpu/filters/develop/completion.h"
#include "gpu/filters/registry.h"

namespace warpshop::sam {
namespace {

/// The model doubts the cells along the picture's border, where a sky would be left with a rim.
std::vector<float> with_border_mended(const std::vector<float>& logits) {
    static constexpr int border = 2;
    const auto inner = [](int place) { return std::clamp(place, border, outline_side - 1 - border); };
    std::vector<float> mended(logits.size());
    for (int y = 0; y < outline_side; ++y) {
        for (int x = 0; x < outline_side; ++x) {
            mended[y * outline_side + x] =
                std::max(logits[y * outline_side + x], logits[inner(y) * outline_side + inner(x)]);
        }
    }
    return mended;
}

template <class Visit>
void for_each_neighbour(int cell, const Visit& visit) {
    const int x = cell % outline_side;
    if (x > 0) visit(cell - 1);
    if (x < outline_side - 1) visit(cell + 1);
    if (cell >= outline_side) visit(cell - outline_side);
    if (cell < outline_side * (outline_side - 1)) visit(cell + outline_side);
}

/// Turns over each patch of one sign whose logits add up to little, unless it is all that was found.
void remove_specks(std::vector<float>& logits) {
    constexpr float least_conviction = 8;
    const bool is_faint = std::ranges::max(logits) < 2;
    std::vector<uint8_t> is_visited(logits.size());
    std::vector<int> patch;
    for (int first = 0; first < std::ssize(logits); ++first) {
        if (is_visited[first] != 0) continue;
        const bool is_inside = logits[first] > 0;
        float conviction = 0;
        patch = {first};
        is_visited[first] = 1;
        for (size_t next = 0; next < patch.size(); ++next) {
            conviction += std::abs(logits[patch[next]]);
            for_each_neighbour(patch[next], [&](int cell) {
                if ((logits[cell] > 0) == is_inside && std::exchange(is_visited[cell], 1) == 0) patch.push_back(cell);
            });
        }
        if (conviction >= least_conviction || (is_inside && is_faint)) continue;
        for (const int cell : patch) logits[cell] = is_inside ? -1 : 1;
    }
}

bool lacks_outline(const Shape& shape) { return shape.form == Form::object && !shape.selection.content->outline; }

}  // namespace

Sight::Sight(const ImageInfo& source, const std::shared_ptr<const Capture>& capture) : stack(completed({}, capture)) {
    // An outline's frame has no room for a lens's bend.
    std::erase_if(stack.steps, [](const Step& step) { return step.filter->id == "lens"; });
    const ImageInfo upright = output_info(stack.steps, source);
    if (!stack.steps.empty()) {
        frame = Affine::scale(1.0 / upright.width, 1.0 / upright.height) *
                to_source(stack.steps, source).inner.top.inverse() * Affine::scale(source.width, source.height);
    }
    // One side after the other, each rounded, as the makers' own code does it. A doubtful mask turns on such trifles.
    const auto resize_to = [this](int height) {
        Step& resize = stack.steps.emplace_back(parse_step("resize:filter=bilinear"));
        resize.set("width", 1.0 * view_side);
        resize.set("height", 1.0 * height);
    };
    resize_to(upright.height);
    resize_to(view_side);
    stack.ends_in_srgb = true;
}

SharedSelection Findings::selection(int choice) const {
    return {
        std::make_shared<const Selection>(Selection{prompts, choice, outlines.at((choice == 0 ? best : choice) - 1)})};
}

Outline outline_of(const Proposal& proposal, const Affine& frame) {
    std::vector<float> logits = with_border_mended(proposal.logits);
    remove_specks(logits);
    Outline outline{frame, std::vector<int8_t>(logits.size())};
    for (int cell = 0; cell < std::ssize(logits); ++cell) {
        const bool is_inside = logits[cell] > 0;
        bool is_on_edge = false;
        for_each_neighbour(cell, [&](int other) { is_on_edge |= (logits[other] > 0) != is_inside; });
        const float size =
            is_on_edge ? held_within(std::round(std::abs(logits[cell]) * Outline::levels_of_a_logit), 1, Outline::sure)
                       : Outline::sure;
        outline.cells[cell] = static_cast<int8_t>(is_inside ? size : -size);
    }
    return outline;
}

Finder::Finder(std::function<Weights()> load, EngineOptions options)
    : load_(std::move(load)), options_(std::move(options)), view_({view_side, view_side, PixelFormat::rgba8}) {}

void Finder::see(const Image& view, const Affine& frame, const std::stop_token& stop) {
    if (view.info().is_gray()) {
        for (size_t index = 0; index < view_.info().bytes(); ++index)
            view_.view().data[index] = view.view().data[index / 4];
    } else {
        copy_pixels(view.view(), view_.view());
    }
    frame_ = frame;
    has_seen_ = false;
    with_model([](Model& /*model*/) {}, stop);
}

Findings Finder::find(const Prompts& prompts) {
    Prompts seen = prompts;
    for (Point& point : seen.points) point = frame_(point);
    for (Point& point : seen.without) point = frame_(point);
    if (seen.box) seen.box = {frame_(seen.box->front()), frame_(seen.box->back())};
    Proposals proposals;
    with_model([&](Model& model) { proposals = model.propose(seen); }, {});

    std::ranges::sort(proposals, {}, [](const Proposal& proposal) {
        return std::ranges::count_if(proposal.logits, [](float logit) { return logit > 0; });
    });
    Findings findings{
        prompts,
        {},
        1 + static_cast<int>(std::ranges::max_element(proposals, {}, &Proposal::score) - proposals.begin())};
    std::ranges::transform(proposals, findings.outlines.begin(),
                           [this](const Proposal& proposal) { return outline_of(proposal, frame_); });
    return findings;
}

void Finder::with_model(const std::function<void(Model&)>& work, const std::stop_token& stop) {
    DeviceChoice& device = options_.device;
    try {
        if (!backend_) {
            const auto open = options_.open_device ? options_.open_device : cuda::open_backend;
            backend_ =
                device.kind == DeviceChoice::Kind::cpu ? cpu::open_backend() : open(device.index, options_.memory_cap);
        }
        if (!model_) model_ = std::make_unique<Model>(*backend_, load_());
        if (!has_seen_) model_->see(view_, stop);
        has_seen_ = true;
        work(*model_);
    } catch (const DeviceError& error) {
        if (device.kind != DeviceChoice::Kind::automatic) throw;
        cpu_reason_ = error.what();
        device.kind = DeviceChoice::Kind::cpu;
        model_.reset();
        backend_.reset();
        has_seen_ = false;
        with_model(work, stop);
    }
}

bool lacks_outlines(std::span<const Step> steps) {
    return std::ranges::any_of(steps, [](const Step& step) {
        return step.enabled && (std::ranges::any_of(step.mask, lacks_outline) || lacks_outlines(step.members));
    });
}

void find_outlines(std::vector<Step>& steps, Finder& finder) {
    for (Step& step : steps) {
        if (!step.enabled) continue;
        find_outlines(step.members, finder);
        for (Shape& shape : step.mask) {
            if (lacks_outline(shape))
                shape.selection =
                    finder.find(shape.selection.content->prompts).selection(shape.selection.content->choice);
        }
    }
}

}  // namespace warpshop::sam
