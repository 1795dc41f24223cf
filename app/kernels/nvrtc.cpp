#include <QLibrary>
#include <QScopeGuard>

#include "app/kernels/compiler.h"
#include "gpu/cuda/device.h"

namespace warpshop {
namespace {

/// The driver must be able to load what it makes, so the version that this program was built with comes first.
QLibrary& nvrtc_library() {
    static QLibrary* const loaded = []() -> QLibrary* {
        static QLibrary library;
        const QStringList folders{WARPSHOP_TOOLKIT_LIBRARIES, "",
                                  qEnvironmentVariable("CUDA_HOME", "/usr/local/cuda") + "/lib64/"};
        for (const int version : {cuda::built_major_version(), 12, 13}) {
            for (const QString& folder : folders) {
                library.setFileName(folder + "libnvrtc.so." + QString::number(version));
                if (library.load()) return &library;
            }
        }
        return nullptr;
    }();
    if (loaded != nullptr) return *loaded;
    throw Error(
        "your own kernels need NVRTC, and libnvrtc.so.12 or 13 cannot be loaded; install libnvrtc12 on Debian and "
        "Ubuntu, or cuda-nvrtc from NVIDIA or conda-forge");
}

/// Gives NVRTC's status, which is 0 for success.
template <class... Arguments>
int try_nvrtc(const char* name, Arguments... arguments) {
    const QFunctionPointer function = nvrtc_library().resolve(name);
    if (function == nullptr) throw Error(std::string("the installed NVRTC has no ") + name);
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

template <class... Arguments>
void call_nvrtc(const char* name, Arguments... arguments) {
    const int status = try_nvrtc(name, arguments...);
    if (status != 0) throw Error(std::string(name) + " failed with status " + std::to_string(status));
}

/// `what` is `CUBIN`, `PTX` or `ProgramLog`.
std::string fetch_from_nvrtc(void* program, const std::string& what) {
    size_t size = 0;
    call_nvrtc(("nvrtcGet" + what + "Size").c_str(), program, &size);
    std::string bytes(size, '\0');
    call_nvrtc(("nvrtcGet" + what).c_str(), program, bytes.data());
    return bytes;
}

int nearest_architecture(int architecture) {
    int count = 0;
    call_nvrtc("nvrtcGetNumSupportedArchs", &count);
    std::vector<int> known(count);
    call_nvrtc("nvrtcGetSupportedArchs", known.data());
    const auto above = std::ranges::upper_bound(known, architecture);
    return above == known.begin() ? known.front() : *std::prev(above);
}

}  // namespace

Compilation compile_for_gpu(const QString& source, int architecture, const QStringList& names, QStringList options) {
    // For a card newer than NVRTC, the driver compiles PTX.
    const int target = nearest_architecture(architecture);
    options << QString(target == architecture ? "-arch=sm_%1" : "-arch=compute_%1").arg(target) << "-std=c++17";

    // People include these from habit, and the prelude stands in for them.
    constexpr std::array headers{"cstdint", "stdint.h", "cmath", "math.h", "cstdio", "stdio.h", "cuda_runtime.h"};
    std::array<const char*, headers.size()> contents{};
    contents.fill("");
    void* program = nullptr;
    call_nvrtc("nvrtcCreateProgram", &program, source.toUtf8().constData(), "prelude", static_cast<int>(headers.size()),
               contents.data(), headers.data());
    const auto destroy = qScopeGuard([&program] { try_nvrtc("nvrtcDestroyProgram", &program); });
    for (const QString& name : names) call_nvrtc("nvrtcAddNameExpression", program, name.toUtf8().constData());

    QByteArrayList encoded;
    std::vector<const char*> words;
    for (const QString& option : options) words.push_back(encoded.emplace_back(option.toUtf8()).constData());
    const int status = try_nvrtc("nvrtcCompileProgram", program, static_cast<int>(words.size()), words.data());
    Compilation compilation{.code = {},
                            .log = QString::fromUtf8(fetch_from_nvrtc(program, "ProgramLog")).remove(QChar())};
    if (status != 0) return compilation;

    compilation.code = fetch_from_nvrtc(program, target == architecture ? "CUBIN" : "PTX");
    compilation.ptx = QString::fromStdString(fetch_from_nvrtc(program, "PTX")).remove(QChar());
    for (const QString& name : names) {
        const char* symbol = nullptr;
        call_nvrtc("nvrtcGetLoweredName", program, name.toUtf8().constData(), &symbol);
        compilation.symbols.emplace_back(symbol);
    }
    return compilation;
}

}  // namespace warpshop
