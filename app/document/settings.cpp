#include "app/document/settings.h"

#include <QFileInfo>
#include <QSettings>

namespace warpshop {
namespace {

constexpr int settings_format = 1;
constexpr qsizetype most_recent_files = 10;
/// In the order of Strip.
constexpr std::array strip_names = {"none", "gps", "all"};

void read_number(const QSettings& stored, const char* key, int& number, int least, int most = INT_MAX) {
    bool valid = false;
    const int value = stored.value(key).toInt(&valid);
    if (valid && value >= least && value <= most) number = value;
}

}  // namespace

EditorSettings EditorSettings::load() {
    const QSettings stored;
    EditorSettings settings;
    settings.use_gpu = stored.value("device/use").toString() != "cpu";
    read_number(stored, "device/memory_mb", settings.device_memory_mb, 0);
    read_number(stored, "files/max_megapixels", settings.max_megapixels, 1);
    settings.monitor_profile = stored.value("display/monitor_profile").toString();
    read_number(stored, "save/quality", settings.save.quality, 1, 100);
    settings.save.lossless = stored.value("save/lossless").toBool();
    settings.save.srgb = stored.value("save/srgb").toBool();
    const auto* strip = std::find(strip_names.begin(), strip_names.end(), stored.value("save/strip").toString());
    if (strip != strip_names.end()) settings.save.strip = static_cast<Strip>(strip - strip_names.begin());
    return settings;
}

void EditorSettings::store() const {
    QSettings stored;
    stored.setValue("format", settings_format);
    stored.setValue("device/use", use_gpu ? "auto" : "cpu");
    stored.setValue("device/memory_mb", device_memory_mb);
    stored.setValue("files/max_megapixels", max_megapixels);
    stored.setValue("display/monitor_profile", monitor_profile);
    stored.setValue("save/quality", save.quality);
    stored.setValue("save/lossless", save.lossless);
    stored.setValue("save/srgb", save.srgb);
    stored.setValue("save/strip", strip_names.at(static_cast<size_t>(save.strip)));
}

EngineOptions EditorSettings::engine_options() const {
    return {.device = parse_device(use_gpu ? "auto" : "cpu"),
            .memory_cap = static_cast<size_t>(device_memory_mb) << 20U,
            .max_pixels = max_pixels()};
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
