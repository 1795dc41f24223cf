#pragma once

#include "app/kernels/kernel_file.h"
#include "gpu/bench/own_code.h"

namespace warpshop {

inline constexpr int oldest_architecture = 75;

class UserCode;
using UserCodePointer = std::shared_ptr<const UserCode>;

/// A user's file, which is compiled when it is first needed. Any thread may use it.
class UserCode final : public OwnCode {
public:
    struct Build {
        sandbox::ProgramPointer program;
        std::vector<Diagnostic> warnings;
        /// Empty for the CPU.
        QString ptx;
    };

    /// `before` is the version that it replaces.
    explicit UserCode(KernelFile file, const UserCodePointer& before = {});

    const KernelFile& file() const { return file_; }
    /// Counts the file's versions since the program started, from 1.
    int number() const { return number_; }
    /// The last few versions that were found correct, oldest first.
    const std::vector<UserCodePointer>& earlier() const { return earlier_; }

    /// For the step's filter and tuning. `architecture` is 0 with no GPU: a filter is then compiled for the CPU, and a
    /// variant for the sake of its errors. Throws KernelError, and Error if the compiler is missing.
    Build build_for(const Step& step, int architecture) const;
    /// On the job's processor.
    void run(const Job& job) const;
    CheckResult second_opinion(const Step& step, const ImageInfo& input, int device,
                               const std::stop_token& stop) const override;

private:
    sandbox::ProgramPointer watched(const Build& build, int architecture) const;

    KernelFile file_;
    int number_ = 1;
    std::vector<UserCodePointer> earlier_;
    mutable std::mutex mutex_;
    /// By the architecture and the declarations that precede the file's text.
    mutable std::map<std::pair<int, QString>, Build> builds_;
    mutable std::map<sandbox::ProgramPointer, sandbox::ProgramPointer> watched_;
};

/// Null for a built-in variant.
UserCodePointer user_code_of(const Variant& variant);

}  // namespace warpshop
