#include "app/recipe/sidecar.h"

#include <QFile>
#include <QFileInfo>
#include <algorithm>

#include "app/files/atomic_file.h"
#include "gpu/core/error.h"
#include "gpu/core/filter.h"

namespace warpshop {
namespace {

/// The white, the denoising and the sharpening are a part of a look, though the frame is not.
void paste_development(std::vector<Step>& own, const std::vector<Step>& other) {
    const auto is_develop = [](const Step& step) { return step.filter->id == "develop"; };
    const auto theirs = std::ranges::find_if(other, is_develop);
    auto ours = std::ranges::find_if(own, is_develop);
    if (ours == own.end() && theirs == other.end()) return;
    if (ours == own.end()) ours = own.emplace(own.begin(), theirs->filter);
    const Value frame = ours->value("frame");
    ours->values = (theirs == other.end() ? Step(ours->filter) : *theirs).values;
    ours->set("frame", frame);
}

}  // namespace

QString sidecar_path(const QString& picture) { return picture + sidecar_ending; }

Sidecar new_sidecar(const QString& picture) { return {picture, sidecar_path(picture)}; }

Sidecar write_sidecar(const Sidecar& old, const Fingerprint& fingerprint, const Stack& stack) {
    const Recipe recipe{QFileInfo(old.picture).fileName(), fingerprint, stack};
    const QString home = sidecar_path(old.picture);
    const auto write = [json = format_recipe(recipe, real_folder(home))](QIODevice& file) { write_all(file, json); };
    if (home != old.path && QFileInfo::exists(home)) set_aside(new_sidecar(old.picture));
    const FileVersion version = write_atomically(home, write, home == old.path ? old.version : FileVersion());
    if (home != old.path && FileVersion::at(old.path) == old.version) QFile::remove(old.path);
    return {old.picture, home, version, recipe};
}

Sidecar remove_sidecar(const Sidecar& old) {
    const FileVersion there = FileVersion::at(old.path);
    if (there.exists() && there != old.version) throw Error("another program has changed " + old.path.toStdString());
    if (QFile file(old.path); there.exists() && !file.remove()) {
        throw Error("cannot remove " + old.path.toStdString() + ": " + file.errorString().toStdString());
    }
    return new_sidecar(old.picture);
}

QString set_aside(const Sidecar& sidecar) {
    const auto numbered = [&](int number) { return sidecar_path(sidecar.picture + '.' + QString::number(number)); };
    int number = 2;
    while (QFileInfo::exists(numbered(number))) ++number;
    if (QFile file(sidecar.path); !file.rename(numbered(number)))
        throw Error("cannot rename " + sidecar.path.toStdString() + ": " + file.errorString().toStdString());
    return numbered(number);
}

Stack with_look_of(const Stack& own, const Stack& other) {
    Stack mixed{{}, other.precision};
    for (const Step& step : without_given(own).steps) {
        const bool is_untouched = !step.enabled && step.mask.empty() && step.values == Step(step.filter).values;
        if (step.belongs_to_one_picture() && !is_untouched) mixed.steps.push_back(step);
    }
    std::vector<Step> look = without_given(other).steps;
    paste_development(mixed.steps, look);
    std::erase_if(look, [](const Step& step) { return step.belongs_to_one_picture(); });
    // The look is for the picture as it is framed, and what is painted on goes over it.
    const auto place = std::ranges::find_if(
        mixed.steps, [](const Step& step) { return !step.mask.empty() || step.filter->hiding == Hiding::covers; });
    mixed.steps.insert(place, look.begin(), look.end());
    check_limits(mixed.steps);
    return mixed;
}

}  // namespace warpshop
