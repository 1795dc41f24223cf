#pragma once

#include <QStringList>
#include <stop_token>

#include "gpu/core/image.h"
#include "gpu/core/stack.h"

namespace warpshop {

class Document;
class RenderWorker;
struct RenderStatus;

/// Shares the picture's ownership; null with no picture open.
std::shared_ptr<const Image> source_image(const Document& document);

/// Asks for the full result of the steps as they are now. Call what it returns once, off the UI thread.
std::function<Image(const std::stop_token&)> request_result(const Document& document, RenderWorker& worker);
std::function<Image(const std::stop_token&)> request_result(std::shared_ptr<const Image> source, Stack stack,
                                                            RenderWorker& worker);

/// Sets each variant that cannot run on this device to `auto`, and returns a warning for each.
QStringList make_runnable(std::vector<Step>& steps, const RenderStatus& status);

}  // namespace warpshop
