#include "ui/workspace/result.h"

#include "app/document/document.h"
#include "app/files/picture.h"
#include "app/render/render_worker.h"
#include "gpu/core/error.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {

std::shared_ptr<const Image> source_image(const Document& document) {
    if (!document.is_open()) return nullptr;
    return {document.source().picture, &document.source().picture->image};
}

std::function<Image(const std::stop_token&)> request_result(const Document& document, RenderWorker& worker) {
    return request_result(source_image(document), document.stack(), worker);
}

std::function<Image(const std::stop_token&)> request_result(std::shared_ptr<const Image> source, Stack stack,
                                                            RenderWorker& worker) {
    std::stop_source wanted;
    // A cancelled job may never call the function, so it is letting go of it that stops the work.
    const std::shared_ptr<std::future<Image>> result(
        new std::future(worker.fetch_result(std::move(source), std::move(stack), wanted)),
        [wanted](const std::future<Image>* future) mutable {
            wanted.request_stop();
            delete future;
        });
    return [result](const std::stop_token& stop) {
        while (result->wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
            if (stop.stop_requested()) throw Cancelled();
        }
        return result->get();
    };
}

QStringList make_runnable(std::vector<Step>& steps, const RenderStatus& status) {
    QStringList warnings;
    for (const std::string& warning : make_runnable(steps, status.processor))
        warnings << QString::fromStdString(warning);
    return warnings;
}

}  // namespace warpshop
