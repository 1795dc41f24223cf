#include "app/kernels/user_code.h"

#include <QFileInfo>
#include <QRegularExpression>

#include "app/kernels/compiler.h"
#include "gpu/cuda/user_code.h"

namespace warpshop {
namespace {

constexpr int oldest_architecture = 75;

QString prelude(const QString& name) { return read_kernel_text(":/prelude/" + name); }

int constant_value(const TuneConstant& constant, const Step& step) {
    const auto tuned = step.tuning.find(constant.id);
    return tuned == step.tuning.end() ? constant.values.front() : tuned->second;
}

QString declarations(const KernelFile& file, const Step& step) {
    std::string text = sandbox::parameters_struct(*step.filter) + '\n';
    for (const TuneConstant& constant : file.constants) {
        text += "#define " + constant.id + ' ' + std::to_string(constant_value(constant, step)) + '\n';
    }
    return QString::fromStdString(text);
}

QString whole_source(const KernelFile& file, const QString& declared) {
    return prelude("common.h") + declared + "#line 1 \"" + user_file_name + "\"\n" + file.text +
           "\n#line 1 \"prelude\"\n" + prelude(file.is_variant() ? "variant_end.h" : "filter_end.h");
}

/// For each launch, its kernel and then the name that tells the sizes of its pixels.
QStringList wanted_names(const KernelFile& file) {
    QStringList names;
    for (const LaunchDeclaration& launch : file.launches) {
        const QString kernel = QString::fromStdString(launch.kernel);
        names << kernel
              << QString(
                     "warpshop::pixel_bytes<warpshop::Signature<decltype(%1)>::input, "
                     "warpshop::Signature<decltype(%1)>::output>")
                     .arg(kernel);
    }
    return names;
}

std::vector<sandbox::Kernel> variant_kernels(const KernelFile& file, const Step& step, const Compilation& compiled) {
    static const QRegularExpression sizes(R"(ILi(\d+)ELi(\d+)E)");
    const auto number = [&](const Count& count) {
        const auto* name = std::get_if<std::string>(&count);
        if (name == nullptr) return std::get<int>(count);
        const int value = constant_value(*std::ranges::find(file.constants, *name, &TuneConstant::id), step);
        if (value == 0) throw UsageError(*name + " shapes a launch, so it cannot be 0");
        return value;
    };
    std::vector<sandbox::Kernel> kernels;
    for (const LaunchDeclaration& launch : file.launches) {
        const size_t index = 2 * kernels.size();
        const QRegularExpressionMatch bytes = sizes.match(QString::fromStdString(compiled.symbols.at(index + 1)));
        const sandbox::Kernel kernel{launch.kernel,
                                     compiled.symbols.at(index),
                                     bytes.captured(1).toInt(),
                                     bytes.captured(2).toInt(),
                                     {number(launch.block[0]), number(launch.block[1])},
                                     {number(launch.pixels_per_thread[0]), number(launch.pixels_per_thread[1])},
                                     number(launch.blocks),
                                     number(launch.shared_bytes)};
        if (int64_t{kernel.block[0]} * kernel.block[1] > 1024)
            throw KernelError(file.path, {{1, "a block holds at most 1024 threads"}});
        const int given =
            kernels.empty() ? ImageInfo{.format = file.format}.pixel_bytes() : kernels.back().output_bytes;
        if (kernel.input_bytes != given) {
            throw KernelError(file.path, {{0, QString("%1 reads pixels of %2 bytes, but is given pixels of %3")
                                                  .arg(QString::fromStdString(kernel.name))
                                                  .arg(kernel.input_bytes)
                                                  .arg(given)}});
        }
        kernels.push_back(kernel);
    }
    return kernels;
}

Compilation compile_file(const KernelFile& file, const QString& declared, int architecture) {
    const QString source = whole_source(file, declared);
    if (file.is_variant())
        return compile_for_gpu(source, std::max(architecture, oldest_architecture), wanted_names(file), {});
    if (architecture == 0) return compile_for_cpu(prelude("cpu.h") + source);
    // A filter's helpers need no `__device__`, and it rounds as on the CPU.
    return compile_for_gpu(source, architecture, {}, {"-default-device", "-fmad=false"});
}

}  // namespace

UserCode::Build UserCode::build_for(const Step& step, int architecture) const {
    const std::pair key(architecture, declarations(file_, step));
    const std::scoped_lock lock(mutex_);
    if (const auto known = builds_.find(key); known != builds_.end()) return known->second;

    const Compilation compiled = compile_file(file_, key.second, architecture);
    std::vector<Diagnostic> diagnostics = parse_log(compiled);
    if (compiled.code.empty()) throw KernelError(file_.path, std::move(diagnostics));
    sandbox::Program program{QFileInfo(file_.path).fileName().toStdString(), compiled.code,
                             file_.is_variant() ? variant_kernels(file_, step, compiled)
                                                : std::vector{sandbox::Kernel{"pixel", "warpshop_pixels"}}};
    return builds_[key] = {std::make_shared<const sandbox::Program>(std::move(program)), std::move(diagnostics)};
}

void UserCode::run(const Job& job) const {
    if (job.gpu == nullptr) return sandbox::run_on_cpu(job, build_for(job.step, 0).program);
    cuda::run_user_kernels(job, build_for(job.step, cuda::architecture_of(job)).program);
}

}  // namespace warpshop
