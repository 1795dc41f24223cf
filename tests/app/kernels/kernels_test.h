#pragma once

#include "app/kernels/starters.h"
#include "gpu/core/compare.h"
#include "gpu/engine/engine.h"
#include "tests/app/kernels/sources.h"
#include "tests/app/scratch_test.h"

namespace warpshop {

class KernelsTest : public ScratchTest {
protected:
    void TearDown() override { install_catalogue(built_in_catalogue()); }

    void install(const QByteArray& source) { install_user_code({write("mine.cu", source)}, path("none")); }
    static Image applied(Engine& engine, const Image& source, const char* step) {
        return engine.apply(source, {{parse_step(step)}});
    }

    Engine cpu{{.device = {DeviceChoice::Kind::cpu}}};
};

}  // namespace warpshop
