#pragma once

#include "gpu/bench/own_code.h"
#include "tests/gpu/bench/scripted_backend.h"

namespace warpshop::test {

class HostedCode final : public OwnCode {
public:
    using OwnCode::OwnCode;
    CheckResult second_opinion(const Step& /*step*/, const ImageInfo& /*input*/, int /*device*/,
                               const std::stop_token& /*stop*/) const override {
        return {.remark = "no tool was asked"};
    }
};

/// A user's variant of `box` that a ScriptedBackend can run. It takes radius 0 to 32, and has HIGH and WIDE to tune.
/// Where `errs` holds, one pixel is wrong.
inline Variant hosted_variant(const std::string& id, const std::function<bool(const Job&)>& errs = {},
                              const std::string& version = "1") {
    Variant variant{.id = id, .help = {}, .role = Role::user, .source = "/" + id + ".cu", .takes_threads = true};
    variant.run = [errs](const Job& job) {
        if (job.watch != nullptr) return;
        find_variant(*job.step.filter, "cpu").run(job);
        if (errs && errs(job)) *job.output.data ^= std::byte{1};
    };
    variant.constants = {{"HIGH", {16, 4, 8}}, {"WIDE", {32, 64}}};
    variant.only = {{"radius", {{0.0, 32.0}}}, {"iterations", {{1.0}}}};
    variant.code = std::make_shared<const HostedCode>(version);
    return variant;
}

}  // namespace warpshop::test
