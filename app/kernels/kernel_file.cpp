#include "app/kernels/kernel_file.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QTextStream>
#include <climits>
#include <cmath>

#include "gpu/core/image.h"
#include "gpu/core/text.h"
#include "gpu/recipe/json.h"

namespace warpshop {
namespace {

constexpr qint64 most_kernel_bytes = 1 << 20;
const std::vector<std::string> launch_keys{"kernel", "block", "pixels_per_thread", "blocks", "shared_bytes"};

/// It must fit into a STEP on the command line.
std::string name_at(const Json& object, const char* key) {
    static const QRegularExpression name(R"(\A\w[\w.-]{0,59}\z)", QRegularExpression::UseUnicodePropertiesOption);
    std::string text = text_at(object, key);
    if (name.match(QString::fromStdString(text)).hasMatch()) return text;
    throw UsageError(std::string("\"") + key + "\" must be a name of letters, digits and hyphens, not " +
                     in_quotes(text));
}

/// It becomes a name in C++, and a key of a STEP.
std::string checked_identifier(std::string id) {
    static const QRegularExpression identifier(R"(\A[A-Za-z_][A-Za-z_0-9]*\z)");
    static const QStringList taken{"variant", "threads", "blocks", "opacity", "blend", "light", "mask"};
    const QString text = QString::fromStdString(id);
    if (!identifier.match(text).hasMatch()) throw UsageError(in_quotes(id) + " is no name that C++ takes");
    if (taken.contains(text)) throw UsageError(in_quotes(id) + " is a setting of every step; choose another name");
    return id;
}

Json as_list(const Json& value) { return value.is_array() ? value : Json::array({value}); }

/// -1 for what is no whole number from 0 up.
int whole_number(const Json& value) {
    const double number = value.is_number() ? value.get<double>() : -1;
    return number >= 0 && number <= INT_MAX && number == std::trunc(number) ? static_cast<int>(number) : -1;
}

void read_range(const Json& object, Parameter& parameter) {
    const std::optional<double> least = number_at(object, "min");
    const std::optional<double> most = number_at(object, "max");
    if (!least || !most) throw UsageError(R"(it needs "min" and "max")");
    parameter.default_value = parameter.min = *least;
    parameter.max = *most;
    if (parameter.min >= parameter.max || std::max(-parameter.min, parameter.max) > 1e9) {
        throw UsageError(R"("min" must be below "max", and both within a billion of 0)");
    }
    parameter.unit = text_at(object, "unit");
}

void read_choices(const Json& object, Parameter& parameter) {
    const Json& choices = array_at(object, "choices");
    for (const auto& choice : choices) parameter.choices.push_back(name_at({{"choices", choice}}, "choices"));
    if (choices.empty()) throw UsageError(R"(it needs "choices")");
    parameter.default_value = parameter.choices.front();
}

Parameter parse_parameter(const Json& object) {
    refuse_other_keys(object, {"id", "label", "help", "type", "default", "min", "max", "choices", "unit"});
    const std::string id = checked_identifier(text_at(object, "id"));
    std::string label = id;
    std::ranges::replace(label, '_', ' ');
    label[0] = QChar::fromLatin1(label[0]).toUpper().toLatin1();
    Parameter parameter{.id = id, .label = text_at(object, "label", label), .help = text_at(object, "help")};
    const std::string type = text_at(object, "type", "real");
    const auto* const known = std::ranges::find(parameter_type_names, type);
    if (known == parameter_type_names.end() || type == "spots" || type == "file" || type == "text") {
        throw UsageError(R"("type" must be integer, real, choice, points or color, not )" + in_quotes(type));
    }
    parameter.type = static_cast<ParameterType>(known - parameter_type_names.begin());
    if (parameter.type == ParameterType::points) {
        parameter.default_value = "0/0 1/1";
    } else if (parameter.type == ParameterType::color) {
        parameter.default_value = "#000000";
    } else {
        parameter.type == ParameterType::choice ? read_choices(object, parameter) : read_range(object, parameter);
    }
    const Value given = object.contains("default") ? value_of(object["default"]) : parameter.default_value;
    parameter.default_value = checked_value(parameter, given);
    return parameter;
}

void read_filter_header(const Json& header, KernelFile& file) {
    refuse_other_keys(header, {"filter", "label", "help", "parameters"});
    file.id = name_at(header, "filter");
    file.label = text_at(header, "label", file.id);
    const Json& parameters = array_at(header, "parameters");
    for (const auto& element : parameters) {
        try {
            Parameter parameter = parse_parameter(element);
            if (std::ranges::count(file.parameters, parameter.id, &Parameter::id) > 0) {
                throw UsageError(in_quotes(parameter.id) + " is declared twice");
            }
            file.parameters.push_back(std::move(parameter));
        } catch (const UsageError& error) {
            throw UsageError("parameter " + std::to_string(file.parameters.size() + 1) + ": " + error.what());
        }
    }
}

Count parse_count(const Json& value, const char* key, const KernelFile& file) {
    std::string name = value.is_string() ? value.get<std::string>() : std::string();
    if (std::ranges::count(file.constants, name, &TuneConstant::id) > 0) return name;
    if (whole_number(value) > 0) return whole_number(value);
    throw UsageError(std::string("\"") + key + R"(" takes whole numbers from 1 up, or names from "tune")");
}

/// What the object leaves out stays as in `launch`.
LaunchDeclaration parse_launch(const Json& object, LaunchDeclaration launch, const KernelFile& file) {
    const auto read_pair = [&](const char* key, std::array<Count, 2>& pair) {
        if (!object.contains(key)) return;
        const Json given = as_list(object[key]);
        if (given.empty() || given.size() > 2) throw UsageError(std::string("\"") + key + "\" must be [x, y]");
        pair = {parse_count(given.at(0), key, file), given.size() == 2 ? parse_count(given.at(1), key, file) : 1};
    };
    launch.kernel = checked_identifier(text_at(object, "kernel", launch.kernel));
    read_pair("block", launch.block);
    read_pair("pixels_per_thread", launch.pixels_per_thread);
    if (object.contains("blocks")) launch.blocks = parse_count(object["blocks"], "blocks", file);
    if (object.contains("shared_bytes"))
        launch.shared_bytes = parse_count(object["shared_bytes"], "shared_bytes", file);
    return launch;
}

void read_constants(const Json& tune, KernelFile& file) {
    for (auto entry = tune.begin(); entry != tune.end(); ++entry) {
        TuneConstant constant{checked_identifier(entry.key()), {}};
        const Json values = as_list(entry.value());
        for (const auto& value : values) constant.values.push_back(whole_number(value));
        if (values.empty() || std::ranges::min(constant.values) < 0) {
            throw UsageError(R"("tune" gives each constant a list of whole numbers from 0 up, unlike )" + constant.id);
        }
        file.constants.push_back(std::move(constant));
    }
}

void read_variant_header(const Json& header, KernelFile& file) {
    std::vector<std::string> keys{"variant",     "of",   "help",     "format",  "opaque",     "only",
                                  "fixed_block", "tune", "launches", "texture", "own_formula"};
    keys.insert(keys.end(), launch_keys.begin(), launch_keys.end());
    refuse_other_keys(header, keys);
    file.id = name_at(header, "variant");
    file.of = name_at(header, "of");
    file.format = parse_format(text_at(header, "format", "rgba8"));
    file.needs_opaque = flag_at(header, "opaque");
    file.has_fixed_block = flag_at(header, "fixed_block");
    file.has_own_formula = flag_at(header, "own_formula");
    if (const std::string filter = text_at(header, "texture"); !filter.empty()) {
        if (filter != "nearest" && filter != "linear") throw UsageError(R"("texture" must be nearest or linear)");
        file.texture = filter == "linear" ? sandbox::TextureFilter::linear : sandbox::TextureFilter::nearest;
    }
    const Json& only = object_at(header, "only");
    for (auto entry = only.begin(); entry != only.end(); ++entry) {
        const Json values = as_list(entry.value());
        for (const auto& value : values) file.only[entry.key()].push_back(value_of(value));
    }
    read_constants(object_at(header, "tune"), file);

    const LaunchDeclaration common = parse_launch(header, {}, file);
    const Json& launches = array_at(header, "launches");
    if (launches.size() > sandbox::most_launches) throw UsageError("a variant has at most 8 launches");
    for (const auto& launch : launches) {
        if (!launch.is_object()) throw UsageError(R"(a launch is an object such as {"kernel": "across"})");
        refuse_other_keys(launch, launch_keys);
        file.launches.push_back(parse_launch(launch, common, file));
    }
    if (launches.empty()) file.launches = {common};
}

/// The JSON of the first comment, in its own lines and columns.
std::string header_json(const QString& text) {
    static const QRegularExpression comment(R"(\A((?:\s|//[^\n]*+)*+/\*++)(\s*+\{.*?)\*++/)",
                                            QRegularExpression::DotMatchesEverythingOption);
    const QRegularExpressionMatch match = comment.match(text);
    if (!match.hasMatch()) throw UsageError(R"(the file must begin with a comment such as /* {"filter": "mine"} */)");
    return (match.captured(1).replace(QRegularExpression("[^\n]"), " ") + match.captured(2)).toStdString();
}

}  // namespace

QString diagnostics_text(const QString& path, const std::vector<Diagnostic>& diagnostics) {
    QStringList lines;
    for (const auto& [line, message, is_error] : diagnostics) {
        lines << path + (line > 0 ? ':' + QString::number(line) : QString()) +
                     (is_error ? ": error: " : ": warning: ") + message;
    }
    return lines.join('\n');
}

QString read_kernel_text(const QString& path) {
    QFile file(path);
    const auto refusal = [&](const QString& cause) { return Error((path + ": " + cause).toStdString()); };
    if (!file.open(QIODevice::ReadOnly)) throw refusal(file.errorString());
    const QByteArray bytes = file.read(most_kernel_bytes + 1);
    if (bytes.size() > most_kernel_bytes) throw refusal("a kernel's file holds at most 1 MB");
    return QTextStream(bytes).readAll().replace("\r\n", "\n");
}

KernelFile parse_kernel_file(const QString& path, const QString& text) try {
    KernelFile file{QFileInfo(path).absoluteFilePath(), text};
    const Json header = parse_json_object(header_json(text));
    if (header.contains("filter") == header.contains("variant")) {
        throw UsageError(R"(the first comment must name either a "filter" or a "variant")");
    }
    file.help = text_at(header, "help", "Your own code, in " + QFileInfo(path).fileName().toStdString() + '.');
    header.contains("filter") ? read_filter_header(header, file) : read_variant_header(header, file);
    return file;
} catch (const UsageError& error) {
    static const QRegularExpression place(R"(\Aline (\d+), )");
    QString message = QString::fromUtf8(error.what());
    const int line = std::max(place.match(message).captured(1).toInt(), 1);
    throw KernelError(path, {{line, message.remove(place)}});
}

}  // namespace warpshop
