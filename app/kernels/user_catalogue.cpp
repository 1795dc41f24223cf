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
            .source = code->file().path.toStdString(),
            .code = code};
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

std::string refusal_by_header(const KernelFile& file, const std::map<std::string, TakenValues>& only, const Step& step,
                              const ImageInfo& input) {
    if (input.format != file.format) {
        return "it takes only " + std::string(format_name(file.format)) + ", and its input is " +
               std::string(format_name(input.format));
    }
    if (file.needs_opaque && input.has_alpha) return "it takes only opaque pictures";
    for (const auto& [id, taken] : only) {
        if (taken.nearest(step.value(id)) == step.value(id)) continue;
        std::vector<std::string> names;
        std::ranges::transform(taken.values, std::back_inserter(names), format_value);
        return "it takes only " + id + ' ' + (taken.is_range() ? names[0] + " to " + names[1] : comma_list(names));
    }
    const auto filters_refusal = step.filter->for_users.refusal;
    return filters_refusal == nullptr ? std::string() : filters_refusal(step, input);
}

Filter with_users_variant(const FilterPointer& base, const UserCodePointer& code, const std::string& name) {
    const KernelFile& file = code->file();
    if (name == "auto" || name == "all" || std::ranges::count(base->variants, name, &Variant::id) > 0) {
        throw UsageError(base->id + " already has a variant " + in_quotes(name));
    }
    Variant variant = users_variant(code, name, file.help, Role::user);
    for (const auto& [id, values] : file.only) {
        for (const Value& value : values) {
            Step checked(base);
            checked.set(id, value);
            variant.only[id].values.push_back(checked.value(id));
        }
    }
    for (const TuneConstant& constant : file.constants) {
        if (std::ranges::count(base->parameters, constant.id, &Parameter::id) > 0) {
            throw UsageError("the constant " + constant.id + " has the name of a parameter");
        }
    }
    variant.refusal = [code, only = variant.only](const Step& step, const ImageInfo& input) {
        return refusal_by_header(code->file(), only, step, input);
    };
    if (base->is_users()) variant.tolerance = filters::one_level;
    if (file.has_own_formula) variant.tolerance = filters::other_formula;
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
        *found = std::make_shared<const Filter>(with_users_variant(*found, code, file.id));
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

Step with_earlier_versions(Step step) {
    const FilterPointer current = step.filter;
    for (const Variant& variant : current->variants) {
        const UserCodePointer newest = user_code_of(variant);
        if (variant.role != Role::user || !newest) continue;
        for (const UserCodePointer& code : newest->earlier()) {
            // The filter is a user's too, and has changed since.
            if (!code->verdict(*current)) continue;
            const std::string name = variant.id + '@' + std::to_string(code->number());
            step.filter = std::make_shared<const Filter>(with_users_variant(step.filter, code, name));
        }
    }
    return step;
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
