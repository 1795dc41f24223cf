#include "app/marks/application.h"

#include <QTemporaryFile>

#include "app/files/atomic_file.h"
#include "app/files/delivery.h"
#include "app/files/load.h"
#include "app/marks/lettering.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

/// Through a file, as only LibRaw's look at one tells some cameras' files from a TIFF.
Image decode_overlay(std::string_view bytes) {
    constexpr uint64_t most_pixels = 200'000'000;
    QTemporaryFile file;
    try {
        if (!file.open()) throw Error(file.errorString().toStdString());
        write_all(file, bytes);
        if (!file.flush()) throw Error(file.errorString().toStdString());
        return developed_image(load_picture(file.fileName(), {.max_pixels = most_pixels}), {});
    } catch (const Error& error) {
        throw UsageError(QString::fromUtf8(error.what()).section(file.fileName() + "': ", -1).toStdString());
    }
}

}  // namespace

void lend_codecs_and_fonts() {
    filters::overlay::install_application({decode_overlay, measure_lettering, write_lettering});
}

}  // namespace warpshop
