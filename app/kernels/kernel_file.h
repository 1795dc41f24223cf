#pragma once

#include <QString>

#include "gpu/core/error.h"
#include "gpu/sandbox/program.h"

namespace warpshop {

/// What a compiler, or the reading of a header, has to say. Line 0 stands for the whole file.
struct Diagnostic {
    int line = 0;
    QString message;
    bool is_error = true;
};

/// `name:12: error: ...`, a line for each.
QString diagnostics_text(const QString& path, const std::vector<Diagnostic>& diagnostics);

struct KernelError : UsageError {
    KernelError(const QString& path, std::vector<Diagnostic> found)
        : UsageError(diagnostics_text(path, found).toStdString()), diagnostics(std::move(found)) {}

    std::vector<Diagnostic> diagnostics;
};

/// A whole number, or the name of a constant to tune.
using Count = std::variant<int, std::string>;

struct LaunchDeclaration {
    std::string kernel = "kernel";
    std::array<Count, 2> block = {32, 8};
    std::array<Count, 2> pixels_per_thread = {1, 1};
    Count blocks = 0;
    Count shared_bytes = 0;
};

/// A user's `.cu` file and what its header declares; docs/own-kernels.md defines the keys.
struct KernelFile {
    /// Absolute.
    QString path;
    QString text;
    std::string id = {};
    std::string help = {};
    /// The filter that it is a variant of; empty if it is a filter.
    std::string of = {};

    std::string label = {};
    std::vector<Parameter> parameters = {};

    PixelFormat format = PixelFormat::rgba8;
    bool needs_opaque = false;
    bool has_fixed_block = false;
    bool has_own_formula = false;
    sandbox::TextureFilter texture = sandbox::TextureFilter::none;
    /// The values that it takes of some parameters: a list of choices, or the ends of a range.
    std::map<std::string, std::vector<Value>> only = {};
    std::vector<TuneConstant> constants = {};
    std::vector<LaunchDeclaration> launches = {};

    bool is_variant() const { return !of.empty(); }
};

/// Throws Error, naming the file.
QString read_kernel_text(const QString& path);
/// Reads only the header, and compiles nothing. Throws KernelError.
KernelFile parse_kernel_file(const QString& path, const QString& text);

}  // namespace warpshop
