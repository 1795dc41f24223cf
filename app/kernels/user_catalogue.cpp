#include "app/kernels/user_catalogue.h"

#include <QDir>
#include <QStandardPaths>
#include <span>

#include "gpu/core/image.h"
#include "gpu/core/text.h"
#include "gpu/filters/common/declare.h"

namespace warpshop {
namespace {

Variant users_variant(const UserCodePointer& code, const std::string& id, std::string help, Role role) {
    return {.id = id,
            .help = std::move(help),
            .role = role,
            .run = [code](const Job& job) { code->run(job); },
            .source = code->file().path.toStdString()};
}

Filter declare_filter(const UserCodePointer& code) {
    const KernelFile& file = code->file();
    Filter filter{.id = file.id, .label = file.label, .help = file.help, .parameters = file.parameters};
    filter.variants = {
        users_variant(code, "cpu", "Your function, through the C++ compiler, on all threads.", Role::cpu),
        users_variant(code, "gpu", "Your function, through NVRTC, with a thread a pixel.", Role::tuned)};
    filter.variants.back().tolerance = filters::one_level;
    filter.variants.back().takes_threads = true;
    return filter;
}

std::string refusal_by_header(const KernelFile& file, const Step& step, const ImageInfo& input) {
    if (input.format != file.format) {
        return "it takes only " + std::string(format_name(file.format)) + ", and its input is " +
               std::string(format_name(input.format));
    }
    if (file.needs_opaque && input.has_alpha) return "it takes only opaque pictures";
    for (const auto& [id, values] : file.only) {
        const Value& value = step.value(id);
        const bool is_range = values.size() == 2 && std::holds_alternative<double>(value);
        const auto checked = [&step, &name = id](const Value& given) {
            Step changed = step;
            changed.set(name, given);
            return changed.value(name);
        };
        const auto number_of = [&](const Value& given) { return std::get<double>(checked(given)); };
        if (is_range ? step.number(id) >= number_of(values[0]) && step.number(id) <= number_of(values[1])
                     : std::ranges::count(values, value, checked) > 0)
            continue;
        std::vector<std::string> taken;
        std::ranges::transform(values, std::back_inserter(taken), format_value);
        return "it takes only " + id + ' ' + (is_range ? taken[0] + " to " + taken[1] : comma_list(taken));
    }
    return {};
}

Filter with_users_variant(const FilterPointer& base, const UserCodePointer& code) {
    const KernelFile& file = code->file();
    if (file.id == "auto" || file.id == "all" || std::ranges::count(base->variants, file.id, &Variant::id) > 0) {
        throw UsageError(base->id + " already has a variant " + in_quotes(file.id));
    }
    for (const auto& [id, values] : file.only) {
        for (const Value& value : values) Step(base).set(id, value);
        Step(base).value(id);
    }
    for (const TuneConstant& constant : file.constants) {
        if (std::ranges::count(base->parameters, constant.id, &Parameter::id) > 0) {
            throw UsageError("the constant " + constant.id + " has the name of a parameter");
        }
    }
    Variant variant = users_variant(code, file.id, file.help, Role::user);
    variant.refusal = [code](const Step& step, const ImageInfo& input) {
        return refusal_by_header(code->file(), step, input);
    };
    if (base->is_users()) variant.tolerance = filters::one_level;
    variant.takes_threads = !file.has_fixed_block;
    variant.takes_blocks =
        std::ranges::any_of(file.launches, [](const LaunchDeclaration& launch) { return launch.blocks != Count(0); });
    variant.constants = file.constants;
    Filter filter = *base;
    filter.variants.push_back(std::move(variant));
    return filter;
}

void add_to_catalogue(Catalogue& filters, const UserCodePointer& code) {
    const KernelFile& file = code->file();
    const std::string& id = file.is_variant() ? file.of : file.id;
    const auto found = std::ranges::find(filters, id, &Filter::id);
    if (!file.is_variant()) {
        if (found != filters.end()) throw UsageError("there already is a filter " + in_quotes(id));
        filters.push_back(std::make_shared<const Filter>(declare_filter(code)));
    } else if (found == filters.end()) {
        throw UsageError("there is no filter " + in_quotes(id) + " for it to be a variant of");
    } else {
        *found = std::make_shared<const Filter>(with_users_variant(*found, code));
    }
}

}  // namespace

QString user_filter_folder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/warpshop/filters";
}

QStringList kernel_files_in(const QString& folder) {
    QStringList paths;
    for (const QFileInfo& file : QDir(folder).entryInfoList({"*.cu"}, QDir::Files, QDir::Name))
        paths << file.absoluteFilePath();
    return paths;
}

UserCodePointer load_user_code(const QString& path) {
    return std::make_shared<const UserCode>(parse_kernel_file(path, read_kernel_text(path)));
}

UserCatalogue make_catalogue(const std::vector<UserCodePointer>& files) {
    UserCatalogue catalogue{built_in_catalogue(), {}};
    // A variant may be of another file's filter.
    for (const bool variants : {false, true}) {
        for (const UserCodePointer& code : files) {
            try {
                if (code->file().is_variant() == variants) add_to_catalogue(catalogue.filters, code);
            } catch (const UsageError& error) {
                catalogue.problems[code->file().path] = QString::fromUtf8(error.what());
            }
        }
    }
    return catalogue;
}

QStringList install_user_code(const QStringList& named, const QString& folder) {
    std::vector<UserCodePointer> files;
    std::ranges::transform(named, std::back_inserter(files), load_user_code);
    const size_t named_count = files.size();
    QStringList warnings;
    for (const QString& path : kernel_files_in(folder)) {
        try {
            const UserCodePointer code = load_user_code(path);
            const auto replaces = [&](const UserCodePointer& other) {
                return other->file().id == code->file().id && other->file().of == code->file().of;
            };
            if (std::ranges::none_of(std::span(files).first(named_count), replaces)) files.push_back(code);
        } catch (const Error& error) {
            warnings << QString::fromUtf8(error.what());
        }
    }
    UserCatalogue catalogue = make_catalogue(files);
    for (size_t index = 0; index < files.size(); ++index) {
        const QString& path = files[index]->file().path;
        if (!catalogue.problems.contains(path)) continue;
        if (index < named_count) throw KernelError(path, {{1, catalogue.problems[path]}});
        warnings << diagnostics_text(path, {{1, catalogue.problems[path]}});
    }
    install_catalogue(std::move(catalogue.filters));
    return warnings;
}

}  // namespace warpshop
