#pragma once

#include <QStringList>

#include "app/kernels/kernel_file.h"

/// The two compilers of users' code. In their messages the user's file must be called `user_file_name`.
namespace warpshop {

inline constexpr const char* user_file_name = "kernel.cu";

struct Compilation {
    /// Empty if it failed.
    std::string code;
    /// The mangled form of each name that was asked for.
    std::vector<std::string> symbols = {};
    QString log = {};
    /// Also where `code` is machine code.
    QString ptx = {};
};

/// For a card of this architecture, such as 90. Throws Error, saying what to install, if there is no NVRTC.
Compilation compile_for_gpu(const QString& source, int architecture, const QStringList& names, QStringList options);
/// To a shared library, with $CXX or else `c++`. Throws Error, saying what to install, if there is none.
Compilation compile_for_cpu(const QString& source);

/// What either compiler's log says.
std::vector<Diagnostic> parse_log(const Compilation& compilation);

}  // namespace warpshop
