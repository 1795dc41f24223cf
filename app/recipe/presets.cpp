#include "app/recipe/presets.h"

#include <QDir>
#include <QStandardPaths>

#include "app/files/atomic_file.h"
#include "app/recipe/recipe.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

constexpr qsizetype longest_name = 60;

/// `black-and-white`, as one would type it in a shell, finds `Black and white`.
QString name_key(QString name) {
    return name.replace('-', ' ').simplified().normalized(QString::NormalizationForm_C).toCaseFolded();
}

QFileInfoList preset_files(const QString& folder) {
    return QDir(folder).entryInfoList({"*.json"}, QDir::Files | QDir::Hidden, QDir::Name | QDir::IgnoreCase);
}

QFileInfoList built_in_files() { return preset_files(":/presets"); }

QString built_in_name(const QFileInfo& file) {
    const QString words = file.completeBaseName().replace('-', ' ');
    return words.left(1).toUpper() + words.mid(1);
}

QString file_name(QString name) { return name.replace("%", "%25").replace("/", "%2F") + ".json"; }

QString user_name(const QFileInfo& file) { return file.completeBaseName().replace("%2F", "/").replace("%25", "%"); }

std::optional<QFileInfo> find_file(const QFileInfoList& files, const QString& name) {
    for (const QFileInfo& file : files) {
        if (name_key(user_name(file)) == name_key(name)) return file;
    }
    return std::nullopt;
}

Preset load_preset(const QFileInfo& file, bool built_in) {
    const Recipe recipe = load_recipe(file.filePath());
    return {built_in ? built_in_name(file) : user_name(file), recipe.stack, built_in, recipe.strip};
}

}  // namespace

QString user_preset_folder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/warpshop/presets";
}

PresetList list_presets(const QString& folder) {
    PresetList list;
    for (const QFileInfo& file : built_in_files()) list.presets.push_back(load_preset(file, true));
    for (const QFileInfo& file : preset_files(folder)) {
        try {
            list.presets.push_back(load_preset(file, false));
        } catch (const Error& error) {
            list.problems << QString::fromUtf8(error.what());
        }
    }
    return list;
}

Preset find_preset(const QString& name, const QString& folder) {
    // The user's come first, so that a built-in preset of a later release cannot take over a name.
    if (const auto file = find_file(preset_files(folder), name)) return load_preset(*file, false);
    if (const auto file = find_file(built_in_files(), name)) return load_preset(*file, true);
    std::vector<std::string> known;
    for (const Preset& preset : list_presets(folder).presets) known.push_back(preset.name.toStdString());
    throw UsageError("unknown preset " + in_quotes(name.toStdString()) + "; there are " + comma_list(known));
}

void save_preset(const QString& name, const Stack& stack, const QString& folder) {
    if (name_key(name).isEmpty() || name.size() > longest_name) {
        throw UsageError("a preset needs a name of 1 to " + std::to_string(longest_name) + " characters");
    }
    const auto old = find_file(preset_files(folder), name);
    if (!old && find_file(built_in_files(), name)) {
        throw UsageError(in_quotes(name.toStdString()) + " is a built-in preset; choose another name");
    }
    if (!QDir().mkpath(folder)) throw Error("cannot make the folder " + folder.toStdString());
    save_recipe(old ? old->filePath() : folder + '/' + file_name(name.simplified()), {.stack = stack});
}

void remove_preset(const QString& name, const QString& folder) {
    const auto found = find_file(preset_files(folder), name);
    if (!found) throw Error("you have no preset " + in_quotes(name.toStdString()));
    remove_file(found->filePath());
}

}  // namespace warpshop
