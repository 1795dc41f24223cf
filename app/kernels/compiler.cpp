#include "app/kernels/compiler.h"

#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace warpshop {

Compilation compile_for_cpu(const QString& source) {
    constexpr int patience_milliseconds = 60'000;
    const QTemporaryDir folder;
    if (!folder.isValid()) throw Error("cannot make a folder to compile in: " + folder.errorString().toStdString());
    // With no fused multiply-add, as on the GPU, so that the two round alike.
    const QStringList words =
        QProcess::splitCommand(qEnvironmentVariable("CXX", "c++")) +
        QProcess::splitCommand(
            u"-x c++ -std=c++17 -O2 -shared -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno "
            "-Wno-narrowing -Werror=return-type -Wl,--no-undefined -I. -o filter.so -");
    // Whoever includes this header gets the prelude in its place.
    if (QFile header(folder.filePath("cuda_runtime.h")); !header.open(QIODevice::WriteOnly)) {
        throw Error("cannot write to a temporary folder: " + header.errorString().toStdString());
    }
    QProcess compiler;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LC_ALL", "C");
    compiler.setProcessEnvironment(environment);
    compiler.setProcessChannelMode(QProcess::MergedChannels);
    compiler.setWorkingDirectory(folder.path());
    compiler.start(words.front(), words.mid(1));
    if (!compiler.waitForStarted()) {
        throw Error("on the CPU your own filters need a C++ compiler, and " + words.front().toStdString() +
                    " cannot be started; install g++, or name another in CXX");
    }
    compiler.write(source.toUtf8());
    compiler.closeWriteChannel();
    if (!compiler.waitForFinished(patience_milliseconds)) return {.code = {}, .log = "the compiler took over a minute"};
    QFile library(folder.filePath("filter.so"));
    return {.code = library.open(QIODevice::ReadOnly) ? library.readAll().toStdString() : std::string(),
            .log = QString::fromUtf8(compiler.readAll())};
}

std::vector<Diagnostic> parse_log(const Compilation& compilation) {
    // NVRTC writes `file(12): error: ...`, and GCC and Clang `file:12:5: error: ...`.
    static const QRegularExpression message(
        R"(^([^\s(:]+)(?:\((\d+)\)|:(\d+)(?::\d+)?): (?:catastrophic |fatal )?(error|warning)[^:\n]*: (.*)$)",
        QRegularExpression::MultilineOption);
    std::vector<Diagnostic> found;
    for (const QRegularExpressionMatch& match : message.globalMatch(compilation.log)) {
        const bool is_users = match.captured(1) == user_file_name;
        const bool is_error = match.captured(4) == "error";
        if (!is_users && !is_error) continue;
        found.push_back({is_users ? (match.captured(2) + match.captured(3)).toInt() : 0, match.captured(5), is_error});
    }
    // The assembler and the linker name no line.
    if (compilation.code.empty() && std::ranges::none_of(found, &Diagnostic::is_error)) {
        found.push_back({0, compilation.log.simplified().left(500)});
    }
    return found;
}

}  // namespace warpshop
