#pragma once

#include <mutex>

#include "app/kernels/kernel_file.h"
#include "gpu/sandbox/program.h"

namespace warpshop {

/// A user's file, which is compiled when it is first needed. Any thread may use it.
class UserCode {
public:
    struct Build {
        sandbox::ProgramPointer program;
        std::vector<Diagnostic> warnings;
    };

    explicit UserCode(KernelFile file) : file_(std::move(file)) {}

    const KernelFile& file() const { return file_; }
    /// For the step's filter and tuning. `architecture` is 0 with no GPU: a filter is then compiled for the CPU, and a
    /// variant for the sake of its errors. Throws KernelError, and Error if the compiler is missing.
    Build build_for(const Step& step, int architecture) const;
    /// On the job's processor.
    void run(const Job& job) const;

private:
    KernelFile file_;
    mutable std::mutex mutex_;
    /// By the architecture and the declarations that precede the file's text.
    mutable std::map<std::pair<int, QString>, Build> builds_;
};

}  // namespace warpshop
