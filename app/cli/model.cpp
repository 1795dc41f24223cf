#include <iostream>

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/select/model_file.h"

namespace warpshop {

int fetch_model() {
    constexpr qint64 megabyte = 1'000'000;
    const ModelFile& model = selecting_model();
    qint64 shown = -1;
    const auto report = [&](qint64 bytes) {
        if (std::exchange(shown, bytes / megabyte) == bytes / megabyte) return;
        show_progress(QString("%1 of %2 MB from %3").arg(shown).arg(model.bytes / megabyte + 1).arg(ModelFile::host()));
    };
    model.fetch(report, interruption());
    show_progress({});
    std::cout << model.path().toStdString() << '\n';
    return exit_done;
}

}  // namespace warpshop
