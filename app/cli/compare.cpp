#include "gpu/core/compare.h"

#include <cmath>
#include <future>
#include <iostream>

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/files/delivery.h"

namespace warpshop {

int compare(const CompareArguments& arguments) {
    const LoadOptions load{.max_pixels = arguments.max_pixels};
    auto loading = std::async(std::launch::async, [&] { return load_picture(arguments.second, load); });
    const Image first = developed_image(load_picture(arguments.first, load), {});
    const Image second = developed_image(loading.get(), {});

    const auto size = [](const Image& image) {
        return QString("%1x%2").arg(image.info().width).arg(image.info().height);
    };
    if (size(first) != size(second)) {
        print_error(QString("the sizes differ: %1 is %2 and %3 is %4")
                        .arg(arguments.first, size(first), arguments.second, size(second)));
        return exit_failed;
    }
    const Difference found = difference(first.view(), second.view());
    std::cout << "max_difference: " << found.max_difference << "\ndiffering_pixels: " << found.differing_pixels
              << "\npsnr_db: " << std::round(found.psnr_db * 100) / 100 << '\n';
    return found.differing_pixels == 0 ? exit_done : exit_failed;
}

}  // namespace warpshop
