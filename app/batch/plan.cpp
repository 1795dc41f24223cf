#include <sys/stat.h>

#include <QDir>
#include <QFileInfo>
#include <filesystem>
#include <map>

#include "app/batch/batch.h"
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

}  // namespace

std::vector<BatchItem> plan_batch(const BatchRequest& request) {
    if (request.output_folder.isEmpty()) throw UsageError("no output folder is given");
    const QString extension = checked_extension(request.extension);
    std::map<std::string, QString> inputs;
    for (const QString& input : request.inputs) inputs.emplace(identity(input), input);

    std::vector<BatchItem> items;
    std::map<std::string, QString> input_of_output;
    for (const QString& input : request.inputs) {
        const QString output = QDir(request.output_folder).filePath(output_name(input, extension));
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
        items.push_back({input, output});
    }
    return items;
}

}  // namespace warpshop
