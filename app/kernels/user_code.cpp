#include "app/kernels/user_code.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QRegularExpression>

#include "app/kernels/compiler.h"
#include "app/kernels/nvidia_tools.h"
#include "app/kernels/watching.h"
#include "gpu/core/watch.h"
#include "gpu/cuda/user_code.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

constexpr size_t most_earlier_versions = 8;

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
        return compile_for_gpu(source, std::max(architecture, oldest_architecture), wanted_names(file), {"-lineinfo"});
    if (architecture == 0) return compile_for_cpu(prelude("cpu.h") + source);
    // A filter's helpers need no `__device__`, and it rounds as on the CPU.
    return compile_for_gpu(source, architecture, {}, {"-lineinfo", "-default-device", "-fmad=false"});
}

std::string version_of_text(const QString& text) {
    return QCryptographicHash::hash(text.toUtf8(), QCryptographicHash::Sha256).toHex().left(8).toStdString();
}

}  // namespace

UserCode::UserCode(KernelFile file, const UserCodePointer& before)
    : OwnCode(version_of_text(file.text)), file_(std::move(file)) {
    const FilterPointer filter = look_up_filter(file_.of);
    if (!before || !filter || before->file_.of != file_.of) return;
    number_ = before->number_ + (before->version() == version() ? 0 : 1);
    earlier_ = before->earlier_;
    earlier_.push_back(before);
    std::erase_if(earlier_, [&](const UserCodePointer& code) {
        return code->version() == version() || code->verdict(*filter).value_or(CheckResult()).status != CheckStatus::ok;
    });
    if (earlier_.size() > most_earlier_versions) earlier_.erase(earlier_.begin());
}

UserCode::Build UserCode::build_for(const Step& step, int architecture) const {
    const std::pair key(architecture, declarations(file_, step));
    const std::scoped_lock lock(mutex_);
    if (const auto known = builds_.find(key); known != builds_.end()) return known->second;

    const Compilation compiled = compile_file(file_, key.second, architecture);
    std::vector<Diagnostic> diagnostics = parse_log(compiled);
    if (compiled.code.empty()) throw KernelError(file_.path, std::move(diagnostics));
    sandbox::Program program{QFileInfo(file_.path).fileName().toStdString(), compiled.code,
                             file_.is_variant() ? variant_kernels(file_, step, compiled)
                                                : std::vector{sandbox::Kernel{"pixel", "warpshop_pixels"}},
                             file_.texture};
    return builds_[key] = {std::make_shared<const sandbox::Program>(std::move(program)), std::move(diagnostics),
                           compiled.ptx};
}

void UserCode::run(const Job& job) const {
    if (job.gpu == nullptr) return sandbox::run_on_cpu(job, build_for(job.step, 0).program);
    const int architecture = cuda::architecture_of(job);
    const Build build = build_for(job.step, architecture);
    if (job.watch == nullptr) return cuda::run_user_kernels(job, build.program);
    job.watch->has_run = uses_shared_memory(build.ptx);
    if (job.watch->has_run) cuda::run_user_kernels(job, watched(build, architecture));
}

sandbox::ProgramPointer UserCode::watched(const Build& build, int architecture) const {
    const std::scoped_lock lock(mutex_);
    sandbox::ProgramPointer& known = watched_[build.program];
    if (known) return known;
    sandbox::Program program = *build.program;
    program.code = with_hooks(build.ptx, architecture).toStdString();
    return known = std::make_shared<const sandbox::Program>(std::move(program));
}

CheckResult UserCode::second_opinion(const Step& step, const ImageInfo& input, int device,
                                     const std::stop_token& stop) const {
    if (sanitizer_program().isEmpty()) return {.remark = "compute-sanitizer is not installed"};
    try {
        const std::optional<Finding> found = find_fault({step, input, device}, stop);
        if (!found) return {.status = CheckStatus::ok, .remark = "compute-sanitizer finds nothing"};
        return {.status = CheckStatus::wrong, .remark = found->sentence().toStdString(), .lines = found->lines};
    } catch (const Cancelled&) {
        throw;
    } catch (const Error&) {
        return {.remark = "compute-sanitizer cannot run here"};
    }
}

UserCodePointer user_code_of(const Variant& variant) { return std::dynamic_pointer_cast<const UserCode>(variant.code); }

}  // namespace warpshop
