#include "app/recipe/sidecar.h"

#include <QFile>
#include <QFileInfo>
#include <algorithm>

#include "app/files/atomic_file.h"
#include "gpu/core/error.h"
#include "gpu/core/filter.h"

namespace warpshop {
namespace {

constexpr QLatin1String sidecar_ending(".warpshop.json");

bool belongs_to_one_picture(const Step& step) {
    return step.filter->to_input != nullptr ||
           std::ranges::count(step.filter->parameters, ParameterType::spots, &Parameter::type) > 0;
}

}  // namespace

bool Sidecar::is_stale_for(const QString& sha256) const {
    return !recipe.source_sha256.isEmpty() && recipe.source_sha256 != sha256 && !in_effect(recipe.stack).steps.empty();
}

QString sidecar_path(const QString& picture) { return picture + sidecar_ending; }

Sidecar read_sidecar(const QString& picture, Unknown unknown) {
    Sidecar sidecar{sidecar_path(picture), FileVersion::at(sidecar_path(picture))};
    if (sidecar.version.exists()) sidecar.recipe = load_recipe(sidecar.path, unknown);
    return sidecar;
}

Sidecar write_sidecar(const Sidecar& old, const QString& sha256, const Stack& stack) {
    const Recipe recipe{QFileInfo(old.path.chopped(sidecar_ending.size())).fileName(), sha256, stack};
    const auto write = [json = format_recipe(recipe)](QIODevice& file) { write_all(file, json); };
    return {old.path, write_atomically(old.path, write, old.version), recipe};
}

Sidecar remove_sidecar(const Sidecar& old) {
    const FileVersion there = FileVersion::at(old.path);
    if (!there.exists()) return {old.path};
    if (there != old.version) throw Error("another program has changed " + old.path.toStdString());
    if (QFile file(old.path); !file.remove()) {
        throw Error("cannot remove " + old.path.toStdString() + ": " + file.errorString().toStdString());
    }
    return {old.path};
}

Stack with_look_of(const Stack& own, const Stack& other) {
    Stack mixed{{}, other.precision};
    for (const Step& step : own.steps) {
        if (step.enabled && belongs_to_one_picture(step)) mixed.steps.push_back(step);
    }
    std::ranges::remove_copy_if(other.steps, std::back_inserter(mixed.steps), belongs_to_one_picture);
    check_limits(mixed.steps);
    return mixed;
}

}  // namespace warpshop
