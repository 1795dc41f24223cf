#include <sys/stat.h>

#include <QDir>
#include <QFileInfo>
#include <QSet>
#include <filesystem>
#include <map>

#include "app/batch/batch.h"
#include "app/batch/name_template.h"
#include "app/files/folder.h"
#include "app/files/xmp_sidecars.h"
#include "app/recipe/versions.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

namespace fs = std::filesystem;

/// The same text for every name of one file, whether or not it exists yet.
std::string identity(const QString& path) {
    // A save follows a link, even one that leads nowhere.
    const QFileInfo file(path);
    std::error_code error;
    const fs::path named =
        fs::absolute((file.isSymLink() && !file.exists() ? file.symLinkTarget() : path).toStdString(), error);
    const fs::path resolved = fs::weakly_canonical(named, error);
    const fs::path& place = error ? named : resolved;
    struct stat status = {};
    if (stat(place.c_str(), &status) != 0) return place.string();
    return std::to_string(status.st_dev) + ":" + std::to_string(status.st_ino);
}

QString checked_extension(QString extension) {
    if (extension.isEmpty()) return extension;
    if (extension.startsWith('.')) extension.remove(0, 1);
    if (extension.contains('/') || !can_save_as("picture." + extension)) {
        throw UsageError("pictures cannot be saved with the extension " + in_quotes(extension.toStdString()) +
                         "; the formats are " + save_name_filters().join(", ").toStdString());
    }
    return extension;
}

QString output_name(const QString& input, const QString& extension) {
    fs::path name = QFileInfo(QDir::cleanPath(input)).fileName().toStdString();
    if (!extension.isEmpty() || !can_save_as(input)) {
        name =
            name.stem().string() + "." + (extension.isEmpty() ? extension_in_place_of(input) : extension).toStdString();
    }
    return QString::fromStdString(name.string());
}

void add_folder(const BatchRequest& request, const QString& folder, const QDir& output, const QString& extension,
                std::vector<BatchItem>& items) {
    if (!QFileInfo(folder).isReadable()) throw Error("the folder " + folder.toStdString() + " cannot be read");
    for (const QString& input : pictures_in(folder))
        items.push_back({input, output.filePath(output_name(input, extension))});
    if (!request.recursive) return;
    for (const QString& inner : folders_in(folder)) {
        // The results of an earlier run are no inputs.
        if (std::ranges::count(request.other_outputs + QStringList(request.output_folder), identity(inner), identity) >
            0)
            continue;
        add_folder(request, inner, output.filePath(QFileInfo(inner).fileName()), extension, items);
    }
}

std::vector<BatchItem> list_items(const BatchRequest& request) {
    const QString extension = checked_extension(request.extension);
    const QDir output(request.output_folder);
    std::vector<BatchItem> items;
    for (const QString& input : request.inputs) {
        if (!QFileInfo(input).isDir()) {
            items.push_back({input, output.filePath(output_name(input, extension))});
            continue;
        }
        const size_t before = items.size();
        add_folder(request, input, output, extension, items);
        if (items.size() == before) throw UsageError("there are no pictures in " + input.toStdString());
    }
    return items;
}

void keep_well_rated(std::vector<BatchItem>& items, int stars) {
    if (stars == 0) return;
    std::erase_if(items, [stars](const BatchItem& item) { return rating_of(shot_of(item.input)).stars < stars; });
    if (items.empty()) throw UsageError("no picture has " + std::to_string(stars) + " or more stars");
}

void name_by_template(std::vector<BatchItem>& items, const QString& text) {
    if (text.isEmpty()) return;
    const NameTemplate names(text, std::ssize(items));
    for (qsizetype number = 0; BatchItem & item : items) {
        const QFileInfo output(item.output);
        item.output = output.dir().filePath(names.name_for(item.input, ++number) + '.' + output.suffix());
    }
}

std::vector<BatchItem> with_versions(const std::vector<BatchItem>& items) {
    QHash<QString, QMultiMap<QString, Version>> folders;
    std::vector<BatchItem> all;
    for (const BatchItem& item : items) {
        const QFileInfo input(item.input);
        if (!folders.contains(input.path())) folders[input.path()] = versions_in(input.path());
        all.push_back(item);
        for (const Version& version : folders[input.path()].values(input.fileName())) {
            all.push_back({.input = item.input,
                           .output = stem_of(item.output) + as_file_name('-' + version.name) + '.' +
                                     QFileInfo(item.output).suffix(),
                           .version = version.path});
        }
    }
    return all;
}

/// IMG_1.JPG keeps its name, and IMG_1.DNG becomes IMG_1-DNG.jpg. Case does not count, as it does not on a memory card.
void make_names_differ(std::vector<BatchItem>& items) {
    const auto key = [](const QString& path) { return path.toCaseFolded(); };
    const auto ending = [&](const QString& path) { return key(QFileInfo(path).suffix()); };
    std::map<QString, const BatchItem*> owners;
    for (const bool keeps_format : {true, false}) {
        for (const BatchItem& item : items) {
            if (keeps_format == (ending(item.input) == ending(item.output))) owners.emplace(key(item.output), &item);
        }
    }
    for (BatchItem& item : items) {
        const BatchItem* owner = owners.at(key(item.output));
        if (owner == &item) continue;
        const QString extension = '.' + QFileInfo(item.output).suffix();
        QString stem = item.output.chopped(extension.size());
        if (ending(item.input) != ending(owner->input)) stem += '-' + QFileInfo(item.input).suffix();
        item.output = stem + extension;
        for (int number = 2; !owners.emplace(key(item.output), &item).second; ++number)
            item.output = stem + '-' + QString::number(number) + extension;
        item.is_renamed = true;
    }
}

}  // namespace

std::vector<BatchItem> plan_batch(const BatchRequest& request) {
    if (request.output_folder.isEmpty()) throw UsageError("no output folder is given");
    std::vector<BatchItem> items = list_items(request);
    QSet<std::pair<QString, QString>> seen;
    std::erase_if(items, [&seen](const BatchItem& item) {
        const qsizetype before = seen.size();
        seen.insert({QDir::cleanPath(QFileInfo(item.input).absoluteFilePath()), item.output});
        return seen.size() == before;
    });
    keep_well_rated(items, request.min_rating);
    name_by_template(items, request.name);
    if (request.with_versions) items = with_versions(items);
    make_names_differ(items);
    std::map<std::string, QString> inputs;
    for (const BatchItem& item : items) inputs.emplace(identity(item.input), item.input);

    std::map<std::string, QString> input_of_output;
    for (const auto& [input, output, is_renamed, version] : items) {
        const std::string file = identity(output);
        if (const auto replaced = inputs.find(file); replaced != inputs.end()) {
            throw UsageError(QString("%1 would replace the input %2; choose another output folder or extension")
                                 .arg(output, replaced->second)
                                 .toStdString());
        }
        if (const auto [first, is_new] = input_of_output.emplace(file, input); !is_new) {
            throw UsageError(
                QString("%1 and %2 would both be saved as %3").arg(first->second, input, output).toStdString());
        }
    }
    return items;
}

}  // namespace warpshop
