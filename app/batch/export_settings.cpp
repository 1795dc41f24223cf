#include "app/batch/export_settings.h"

#include <algorithm>

#include "app/batch/name_template.h"
#include "app/files/color.h"
#include "app/files/format_names.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

// Each `field` gives a reference to one member of a request, be that const or not.

ExportSetting number_setting(const std::string& key, double most, const std::string& help, auto field) {
    const Parameter number{
        .id = "--" + key, .label = {}, .help = {}, .type = ParameterType::integer, .min = 1, .max = most};
    return {
        key, "N", help,
        [=](BatchRequest& request, const std::string& text) {
            field(request) = static_cast<int>(std::get<double>(parse_value(number, text)));
        },
        [=](const BatchRequest& request) { return std::to_string(std::optional<int>(field(request)).value_or(0)); }};
}

template <class Enum, size_t Count>
ExportSetting choice_setting(const std::string& key, const std::array<std::string_view, Count>& names,
                             const std::string& help, auto field) {
    std::string takes;
    for (const std::string_view name : names) takes += (takes.empty() ? "" : "|") + std::string(name);
    const std::string listed = comma_list({names.begin(), names.end() - 1}) + " or " + std::string(names.back());
    return {key, takes, help,
            [=](BatchRequest& request, const std::string& text) {
                const auto* found = std::ranges::find(names, text);
                if (found == names.end())
                    throw UsageError("--" + key + " must be " + listed + ", not " + in_quotes(text));
                field(request) = static_cast<Enum>(found - names.begin());
            },
            [=](const BatchRequest& request) {
                const std::optional<Enum> value = field(request);
                return std::string(value ? names.at(static_cast<size_t>(*value)) : "");
            }};
}

ExportSetting switch_setting(const std::string& key, const std::string& help, auto field) {
    ExportSetting setting = choice_setting<bool, 2>(key, {"off", "on"}, help, field);
    setting.takes.clear();
    return setting;
}

ExportSetting text_setting(const std::string& key, const std::string& takes, const std::string& help, auto field) {
    return {key, takes, help,
            [=](BatchRequest& request, const std::string& text) {
                if constexpr (std::is_same_v<decltype(field(request)), QString&>) {
                    field(request) = QString::fromStdString(text);
                } else {
                    field(request) = text;
                }
            },
            [=](const BatchRequest& request) {
                if constexpr (std::is_same_v<decltype(field(request)), const QString&>) {
                    return field(request).toStdString();
                } else {
                    return field(request);
                }
            }};
}

ExportSetting for_many(ExportSetting setting) {
    setting.is_for_many = true;
    return setting;
}

}  // namespace

#define WARPSHOP_FIELD(member) ([](auto& request) -> auto& { return request.member; })

const std::vector<ExportSetting>& export_settings() {
    static const std::vector<ExportSetting> settings{
        for_many(text_setting("extension", "EXT", "Save in this format, such as png; by default each keeps its own",
                              WARPSHOP_FIELD(extension))),
        for_many(text_setting("name", "TEMPLATE", "The results' names, from any text, {name}, {date} and {number}",
                              WARPSHOP_FIELD(name))),
        for_many(switch_setting("versions", "Also write each picture's kept versions", WARPSHOP_FIELD(with_versions))),
        number_setting("long-edge", 1e6, "Shrink the result so that its longer side has at most this many pixels",
                       WARPSHOP_FIELD(treatment.long_edge)),
        choice_setting<Sharpening>("sharpen", sharpening_names, "Sharpen the result at its final size",
                                   WARPSHOP_FIELD(treatment.sharpening)),
        choice_setting<Depth, 3>("depth", {"8", "16", "32"}, "The bits of a saved sample; by default the result's own",
                                 WARPSHOP_FIELD(treatment.save.depth)),
        number_setting("quality", 100,
                       "For " + lossy_format_names() + ", 1 to 100 (default " + std::to_string(default_quality) +
                           "; a lossless file stays so)",
                       WARPSHOP_FIELD(treatment.save.quality)),
        switch_setting("lossless", "For " + optionally_lossless_format_names() + ": save without loss",
                       WARPSHOP_FIELD(treatment.save.lossless)),
        choice_setting<Strip>("strip", strip_names,
                              "Leave out no metadata, the location, also serial numbers and the owner, or all",
                              WARPSHOP_FIELD(treatment.save.strip)),
        text_setting("output-profile", "srgb|display-p3|adobe-rgb|FILE",
                     "Convert to these colours, or to an RGB profile's", WARPSHOP_FIELD(treatment.save.profile)),
        number_setting("dpi", UINT16_MAX, "The resolution that the file states; no pixel changes",
                       WARPSHOP_FIELD(treatment.save.dpi)),
        {"watermark", "FILE", "Put this picture in a corner of the result",
         [](BatchRequest& request, const std::string& path) {
             request.treatment.watermark.picture = open_watermark(path);
         },
         [](const BatchRequest& request) { return request.treatment.watermark.picture.path; }},
        text_setting("watermark-text", "TEXT", "Put these words there", WARPSHOP_FIELD(treatment.watermark.text)),
        choice_setting<Watermark::Place>("watermark-place", Watermark::place_names, "Where; bottom-right by default",
                                         WARPSHOP_FIELD(treatment.watermark.place)),
        number_setting("watermark-size", 100, "Its width, in percent of the longer side (default 20)",
                       WARPSHOP_FIELD(treatment.watermark.size)),
        number_setting("watermark-opacity", 100, "In percent (default 70)",
                       WARPSHOP_FIELD(treatment.watermark.opacity)),
        choice_setting<Codec, 2>("codec", {"cpu", "gpu"},
                                 "gpu decodes and encodes JPEG with nvJPEG; cpu, the default, with libjpeg",
                                 WARPSHOP_FIELD(treatment.codec)),
    };
    return settings;
}

#undef WARPSHOP_FIELD

BatchRequest with_values(BatchRequest request, const ExportValues& values) {
    for (const auto& [key, value] : values) {
        const auto setting = std::ranges::find(export_settings(), key, &ExportSetting::key);
        if (setting == export_settings().end()) throw UsageError("unknown export setting " + in_quotes(key));
        setting->set(request, value);
    }
    return request;
}

ExportValues values_of(const BatchRequest& request) {
    ExportValues values;
    for (const ExportSetting& setting : export_settings()) {
        if (setting.get(request) != setting.get({})) values[setting.key] = setting.get(request);
    }
    return values;
}

void check_export(const BatchRequest& request) {
    const Treatment& treatment = request.treatment;
    const NameTemplate names(request.name, 1);
    finishing_steps(treatment.sharpening, treatment.save.dpi, treatment.watermark, {1000, 1000});
    try {
        if (!treatment.save.profile.empty()) output_profile(treatment.save.profile);
    } catch (const Error& error) {
        throw UsageError(std::string(error.what()) +
                         "; an output profile is srgb, display-p3, adobe-rgb or an ICC file");
    }
}

}  // namespace warpshop
