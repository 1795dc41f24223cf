#include "gpu/core/compare.h"

#include <cmath>
#include <future>
#include <iostream>

#include "app/cli/commands.h"
#include "app/cli/console.h"

namespace warpshop {

int compare(const CompareArguments& arguments) {
    const LoadOptions load{.max_pixels = arguments.max_pixels};
    auto loading = std::async(std::launch::async, [&] { return load_picture(arguments.second, load); });
    const Image first = load_picture(arguments.first, load).image;
    const Image second = loading.get().image;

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
