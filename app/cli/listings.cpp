#include <tbb/info.h>

#include <iostream>

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/files/format_names.h"
#include "app/kernels/user_catalogue.h"
#include "app/recipe/command.h"
#include "app/recipe/presets.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"
#include "gpu/cuda/device.h"

namespace warpshop {

int print_devices() {
    std::cout << "cpu: " << tbb::info::default_concurrency() << " threads\n";
    try {
        for (const cuda::DeviceInfo& device : cuda::list_devices()) {
            std::cout << "cuda:" << device.index << ": " << device.name << ", sm_" << device.architecture << ", "
                      << device.multiprocessors << " multiprocessors, " << (device.memory_bytes >> 20U) << " MB\n";
        }
        const std::string npp = cuda::npp_problem();
        std::cout << "driver: " << cuda::driver_version()
                  << "\nnpp: " << (npp.empty() ? "available" : "unavailable: " + npp) << '\n';
    } catch (const DeviceError& error) {
        std::cout << "cuda: unavailable: " << error.what() << '\n';
    }
    return exit_done;
}

int print_formats() {
    for (const FileFormat* format : all_formats()) {
        std::cout << format->name << ":";
        if (*format->saved_as != 0) std::cout << " saves " << format->saved_as << ';';
        std::cout << " opens " << trimmed(std::string(format->saved_as) + ' ' + format->only_opened_as) << '\n';
    }
    return exit_done;
}

int print_presets() {
    for (const QString& warning : install_user_code({})) print_warning(warning);
    const PresetList list = list_presets();
    for (const Preset& preset : list.presets) {
        std::cout << preset.name.toStdString() << (preset.built_in ? "" : " (yours)") << "\n   ";
        std::cout << stack_options(preset.stack).toStdString();
        if (preset.strip != Strip::none) std::cout << " --strip " << strip_name(preset.strip);
        std::cout << (has_masks(preset.stack) ? "  # with masks\n" : "\n");
    }
    for (const QString& problem : list.problems) print_warning(problem);
    return exit_done;
}

}  // namespace warpshop
