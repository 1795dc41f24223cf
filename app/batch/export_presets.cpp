#include "app/batch/export_presets.h"

#include <QDir>
#include <QStandardPaths>
#include <QTextStream>

#include "app/batch/name_template.h"
#include "app/files/atomic_file.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"
#include "gpu/recipe/json.h"

namespace warpshop {
namespace {

QDir export_preset_folder() {
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/warpshop/exports"};
}

QString export_preset_file(const QString& name) {
    return export_preset_folder().filePath(as_file_name(name) + ".json");
}

ExportPreset read_export_preset(const QFileInfo& entry) {
    ExportPreset preset{entry.completeBaseName(), {}};
    try {
        QFile file(entry.filePath());
        if (!file.open(QIODevice::ReadOnly)) throw UsageError(file.errorString().toStdString());
        const Json object = parse_json_object(QTextStream(&file).readAll().toStdString());
        for (const auto& item : object.items()) preset.values[item.key()] = format_value(value_of(item.value()));
        with_values({}, preset.values);
    } catch (const UsageError& error) {
        preset = {preset.name, {}, entry.filePath() + ": " + error.what()};
    }
    return preset;
}

auto is_called(const QString& name) {
    return [name](const ExportPreset& preset) { return preset.name.compare(name, Qt::CaseInsensitive) == 0; };
}

}  // namespace

BatchRequest ExportPreset::applied_to(BatchRequest request) const {
    if (!problem.isEmpty()) throw UsageError(problem.toStdString());
    request.other_outputs += request.output_folder;
    request.output_folder = QDir(request.output_folder).filePath(as_file_name(name));
    return with_values(std::move(request), values);
}

std::vector<ExportPreset> export_presets() {
    std::vector<ExportPreset> presets{{"Web",
                                       {{"extension", "jpg"},
                                        {"long-edge", "2048"},
                                        {"quality", "85"},
                                        {"output-profile", "srgb"},
                                        {"sharpen", "screen"},
                                        {"strip", "private"}}},
                                      {"Print",
                                       {{"extension", "tif"},
                                        {"depth", "16"},
                                        {"dpi", "300"},
                                        {"output-profile", "adobe-rgb"},
                                        {"sharpen", "print"},
                                        {"strip", "private"}}}};
    for (const QFileInfo& file :
         export_preset_folder().entryInfoList({"*.json"}, QDir::Files, QDir::Name | QDir::IgnoreCase)) {
        const auto same = std::ranges::find_if(presets, is_called(file.completeBaseName()));
        (same == presets.end() ? presets.emplace_back() : *same) = read_export_preset(file);
    }
    return presets;
}

ExportPreset find_export_preset(const QString& name) {
    std::vector<std::string> known;
    for (const ExportPreset& preset : export_presets()) {
        if (is_called(name)(preset)) return preset;
        known.push_back(preset.name.toStdString());
    }
    throw UsageError("unknown export preset " + in_quotes(name.toStdString()) + "; there are " + comma_list(known));
}

void save_export_preset(const ExportPreset& preset) {
    export_preset_folder().mkpath(".");
    write_atomically(export_preset_file(preset.name), QByteArray::fromStdString(Json(preset.values).dump(2) + '\n'));
}

void remove_export_preset(const QString& name) { remove_file(export_preset_file(name)); }

}  // namespace warpshop
