#pragma once

#include "gpu/engine/engine.h"
#include "gpu/select/model.h"

namespace warpshop::sam {

/// How the model is shown a picture: whole, upright and with no edits, so that one look serves them all.
struct Sight {
    Sight(const ImageInfo& source, const std::shared_ptr<const Capture>& capture);

    /// It makes the view.
    Stack stack;
    /// As in Outline.
    Affine frame;
};

/// What the model finds for one set of prompts.
struct Findings {
    Prompts prompts;
    /// From the smallest to the largest.
    std::array<Outline, proposal_count> outlines;
    /// The one that it trusts most, from 1.
    int best = 1;

    /// With 0, the best.
    SharedSelection selection(int choice) const;
};

/// Without the specks and the holes that the model is not sure of. Only the cells along the edge keep their value.
Outline outline_of(const Proposal& proposal, const Affine& frame);

/// Runs the model on a device of its own, and on the CPU if that is missing or fails, unless CUDA was demanded. One
/// thread uses it at a time.
class Finder {
public:
    /// `load` is called whenever a processor needs the weights.
    Finder(std::function<Weights()> load, EngineOptions options);

    /// `view` is the result of a Sight's stack. Throws Error or Cancelled.
    void see(const Image& view, const Affine& frame, const std::stop_token& stop = {});
    /// For prompts in fractions of the source that it saw. Throws Error.
    Findings find(const Prompts& prompts);
    /// Why the CPU does the work although the choice was `auto`, or nothing.
    const std::string& cpu_reason() const { return cpu_reason_; }

private:
    void with_model(const std::function<void(Model&)>& work, const std::stop_token& stop);

    std::function<Weights()> load_;
    EngineOptions options_;
    std::string cpu_reason_;
    Image view_;
    Affine frame_;
    bool has_seen_ = false;
    std::unique_ptr<Backend> backend_;
    std::unique_ptr<Model> model_;
};

/// Whether a step that is switched on has an object with no outline.
bool lacks_outlines(std::span<const Step> steps);
/// Gives each such object its outline, from a finder that has seen the picture.
void find_outlines(std::vector<Step>& steps, Finder& finder);

}  // namespace warpshop::sam
