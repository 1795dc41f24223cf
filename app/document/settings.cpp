#include "app/document/settings.h"

#include <QFileInfo>
#include <QSettings>

#include "app/batch/export_settings.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

constexpr int settings_format = 1;
constexpr qsizetype most_recent_files = 10;
/// Of one group of save options. Format 1 had no key for it, and stored the defaults of its day as if they were chosen.
constexpr int save_options_format = 2;

void read_number(const QSettings& stored, const QString& key, int& number, int least, int most = INT_MAX) {
    bool valid = false;
    const int value = stored.value(key).toInt(&valid);
    if (valid && value >= least && value <= most) number = value;
}

SaveOptions read_save_options(const QSettings& stored, const QString& group, Strip default_strip) {
    const bool stores_defaults = !stored.contains(group + "format");
    SaveOptions save{.strip = default_strip};
    int quality = 0;
    read_number(stored, group + "quality", quality, 1, 100);
    if (quality != 0 && (!stores_defaults || quality != default_quality)) save.quality = quality;
    save.lossless = stored.value(group + "lossless").toBool();
    if (stored.value(group + "srgb").toBool()) save.profile = "srgb";
    const auto* strip = std::ranges::find(strip_names, stored.value(group + "strip").toString().toStdString());
    if (strip != strip_names.end() && (!stores_defaults || *strip != "none")) save.strip = parse_strip(*strip);
    return save;
}

void store_save_options(QSettings& stored, const QString& group, const SaveOptions& save) {
    stored.setValue(group + "format", save_options_format);
    stored.setValue(group + "quality", save.quality.value_or(0));
    stored.setValue(group + "lossless", save.lossless);
    stored.setValue(group + "srgb", !save.profile.empty());
    stored.setValue(group + "strip", QString::fromUtf8(strip_name(save.strip)));
}

/// A folder within the last shoot is proposed within this one.
QString export_folder(const QSettings& stored, const QString& shoot) {
    QString folder = stored.value("export/folder").toString();
    const QString last_shoot = stored.value("export/shoot").toString();
    if (last_shoot == shoot && !folder.isEmpty()) return folder;
    const bool was_within = !last_shoot.isEmpty() && folder.startsWith(last_shoot + '/');
    return shoot + (was_within ? folder.mid(last_shoot.size()) : "/export");
}

/// It had a key for each value. With none of them, these are the first export's.
BatchRequest export_of_format_2(const QSettings& stored) {
    BatchRequest request{.extension = stored.value("export/extension").toString()};
    request.treatment.save = read_save_options(stored, "export/", Strip::personal);
    read_number(stored, "export/long_edge", request.treatment.long_edge, 0, 1'000'000);
    if (stored.value("export/gpu_codec").toBool()) request.treatment.codec = Codec::gpu;
    for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
        if (stored.value("export/bits").toInt() == 8 << static_cast<int>(depth)) request.treatment.save.depth = depth;
    }
    return request;
}

}  // namespace

EditorSettings EditorSettings::load() {
    const QSettings stored;
    EditorSettings settings;
    settings.use_gpu = stored.value("device/use").toString() != "cpu";
    read_number(stored, "device/memory_mb", settings.device_memory_mb, 0);
    read_number(stored, "files/max_megapixels", settings.max_megapixels, 1);
    settings.monitor_profile = stored.value("display/monitor_profile").toString();
    settings.save = read_save_options(stored, "save/", Strip::none);
    settings.sidecars = stored.value("files/sidecars").toString() != "false";
    settings.layout = stored.value("window/kind").toString() == "photo" ? Layout::photo : Layout::lab;
    return settings;
}

void EditorSettings::store() const {
    QSettings stored;
    stored.setValue("format", settings_format);
    stored.setValue("device/use", use_gpu ? "auto" : "cpu");
    stored.setValue("device/memory_mb", device_memory_mb);
    stored.setValue("files/max_megapixels", max_megapixels);
    stored.setValue("display/monitor_profile", monitor_profile);
    store_save_options(stored, "save/", save);
    stored.setValue("files/sidecars", sidecars);
    stored.setValue("window/kind", layout == Layout::photo ? "photo" : "lab");
}

EngineOptions EditorSettings::engine_options() const {
    return {.device = parse_device(use_gpu ? "auto" : "cpu"),
            .memory_cap = static_cast<size_t>(device_memory_mb) << 20U,
            .max_pixels = max_pixels()};
}

BatchRequest last_export(const QString& picture) {
    const QSettings stored;
    BatchRequest request = stored.contains("export/values") ? BatchRequest() : export_of_format_2(stored);
    request.output_folder = export_folder(stored, QFileInfo(picture).absolutePath());
    const QVariantMap values = stored.value("export/values").toMap();
    for (const auto& [key, value] : values.asKeyValueRange()) {
        try {
            request = with_values(request, {{key.toStdString(), value.toString().toStdString()}});
        } catch (const UsageError&) {
            if (key == u"strip") request.treatment.save.strip = Strip::personal;
        }
    }
    return request;
}

void note_export(const BatchRequest& request) {
    QSettings stored;
    QVariantMap values;
    for (const auto& [key, value] : values_of(request))
        values[QString::fromStdString(key)] = QString::fromStdString(value);
    stored.setValue("export/folder", request.output_folder);
    stored.setValue("export/shoot", QFileInfo(request.inputs.value(0)).absolutePath());
    stored.setValue("export/values", values);
}

QStringList recent_files() { return QSettings().value("files/recent").toStringList(); }

void note_recent_file(const QString& path) {
    const QString absolute = QFileInfo(path).absoluteFilePath();
    QStringList paths = recent_files();
    paths.removeAll(absolute);
    paths.prepend(absolute);
    QSettings().setValue("files/recent", paths.mid(0, most_recent_files));
}

void clear_recent_files() { QSettings().remove("files/recent"); }

}  // namespace warpshop
