#include "app/batch/picture_job.h"

#include <QFileInfo>
#include <algorithm>

#include "app/files/delivery.h"
#include "app/files/measured.h"
#include "app/files/result_checks.h"
#include "app/select/outlines.h"
#include "gpu/core/capture.h"
#include "gpu/core/error.h"
#include "gpu/engine/variant_choice.h"
#include "gpu/filters/develop/completion.h"

namespace warpshop {
namespace {

/// Versions may be cropped and retouched differently, but one that was kept before a face was covered must not show it.
void refuse_to_uncover(const Stack& version, const Stack& own) {
    for (const Step& step : own.steps) {
        if (step.hides() && step.filter->hiding != Hiding::removes && std::ranges::count(version.steps, step) == 0)
            throw Error("a kept version would show what its edits hide; hide it there too, or remove the version");
    }
}

}  // namespace

PictureJob::PictureJob(QString input, QString output, Treatment treatment, EditFinder& finder, const OpenPicture* open,
                       std::stop_token stop)
    : input_(std::move(input)),
      output_(std::move(output)),
      treatment_(std::move(treatment)),
      stop_(std::move(stop)),
      version_(FileVersion::at(input_)) {
    const LoadOptions options{.max_pixels = treatment_.engine.max_pixels, .stop = stop_};
    Edits edits;
    Origin origin;
    if (open != nullptr) {
        picture_ = sharing_pixels(open->picture);
        source_ = picture_->image.info();
        origin = picture_->metadata.origin;
        edits.sidecar.recipe.stack = open->stack;
    } else {
        const FileHeader header = probe_picture(input_, options);
        source_ = header.info;
        origin.capture = header.capture;
        if (!treatment_.version.isEmpty()) {
            edits = EditFinder::read({input_, treatment_.version}, options);
            refuse_to_uncover(edits.stack(), finder.find(input_, {}, options).stack());
        } else if (treatment_.edits != OwnEdits::ignored) {
            edits = finder.find(input_, {}, options);
        }
    }
    stack_ = whole_stack(treatment_, own_stack(edits), source_, origin.capture);
    // Integers are judged without their pixels.
    if (source_.depth() != Depth::f32) stack_ = with_levels_for(stack_, {nullptr, 0, source_}, origin);
    check_steps(stack_, source_);
    if (origin.capture && origin.capture->sensor)
        stack_ = stack_for_file(stack_, source_, origin, output_, treatment_.save);
}

Stack PictureJob::own_stack(const Edits& edits) {
    const std::string name = edits.sidecar.path.toStdString();
    const bool is_the_recipe = is_same_file(treatment_.recipe, edits.sidecar.path);
    const bool applies = treatment_.edits == OwnEdits::applied || is_the_recipe || !treatment_.version.isEmpty();
    if (edits.is_damaged || (applies && !edits.doubt.isEmpty())) {
        throw Error(edits.doubt.toStdString() +
                    (treatment_.is_typed ? " Open it in warpshop to decide on " + name + ", or use --no-edits."
                                         : " Open it to decide."));
    }
    if (applies && edits.may_be_elsewhere && treatment_.is_typed) {
        throw Error("it is a hard link, and its edits may lie beside its other name; use that name, or --no-edits");
    }
    Stack own = is_the_recipe ? Stack() : in_effect(edits.stack());
    if (applies) {
        applied_ = edits.sidecar;
        for (const Step& step : own.steps) own_steps_.insert(step.identity.number);
        return own;
    }
    if (treatment_.edits == OwnEdits::ignored) return {};
    const auto is_left_out = [this](const Step& step) { return std::ranges::count(treatment_.stack.steps, step) == 0; };
    if (std::ranges::any_of(own.steps, [&](const Step& step) { return step.hides() && is_left_out(step); })) {
        throw Error(treatment_.is_typed
                        ? "its edits in " + name +
                              " hide or crop a part of it; apply them with --edits, or ignore them with --no-edits"
                        : "its edits hide or crop a part of it; choose under Own edits whether to apply them");
    }
    if (std::ranges::any_of(own.steps, is_left_out)) {
        warnings_ += treatment_.is_typed
                         ? QString("Its edits in %1 are not applied; --edits applies them.").arg(edits.sidecar.path)
                         : "Its own edits are not applied.";
    }
    return {};
}

void PictureJob::check_output() const {
    check_can_save(output_, output_info(stack_.steps, source_, treatment_.engine.max_pixels));
}

Fingerprint PictureJob::load(bool defers_jpeg, bool hashes) {
    if (!picture_) {
        picture_ = load_picture(
            input_,
            {.max_pixels = treatment_.engine.max_pixels, .stop = stop_, .hashes = hashes, .defers_jpeg = defers_jpeg});
        if (picture_->metadata.origin.version != version_) throw Error("it changed while it was being read");
    }
    for (const Omission& omission : picture_->metadata.origin.omissions) {
        if (omission.kind != Omission::Kind::tags && replaces_input())
            throw Error(input_.toStdString() + " is not replaced. " + omission.sentence.toStdString() +
                        " Save under another name.");
    }
    const Origin& origin = picture_->metadata.origin;
    if (source_.depth() == Depth::f32) stack_ = with_levels_for(stack_, picture_->image.view(), origin);
    stack_ = stack_for_file(completed(stack_, origin.capture), source_, origin, output_, treatment_.save);
    warnings_ += picture_->notes;
    return hashes ? fingerprint_of(*picture_, stop_) : Fingerprint();
}

void PictureJob::filter(Engine& engine) {
    // Stored edits may come from another machine, so their variants give way.
    const auto is_own = [this](const Step& step) { return own_steps_.contains(step.identity.number); };
    std::vector<Step> own;
    std::ranges::copy_if(stack_.steps, std::back_inserter(own), is_own);
    for (const std::string& warning : make_runnable(own, engine.processor()))
        warnings_ += QString::fromStdString(warning);
    auto next = own.begin();
    for (Step& step : stack_.steps) {
        if (is_own(step)) step = *next++;
    }
    require_variants(stack_.steps, engine);
    find_outlines(stack_, picture_.value(), engine, stop_);
    treated_.emplace(std::move(picture_.value()), stack_, treatment_, output_, engine, stop_);
    picture_.reset();
}

void PictureJob::save(bool overwrites) {
    if (!replaces_input()) return treated_.value().save(overwrites ? std::nullopt : std::optional(FileVersion()));
    // What another program has written over the input meanwhile is not in the result.
    treated_.value().save(version_);
    // A hard link's other name keeps the old pixels, and so their edits.
    if (applied_.version.exists() && is_same_file(applied_.picture, input_)) remove_sidecar(applied_);
}

}  // namespace warpshop
