#include "app/render/frame.h"

#include <QCoreApplication>
#include <algorithm>

#include "gpu/engine/variant_choice.h"

namespace warpshop {

QString RenderStatus::path_name() const {
    if (path == DisplayPath::interop) return QCoreApplication::translate("RenderStatus", "CUDA–OpenGL interop");
    if (path == DisplayPath::host_copy) return QCoreApplication::translate("RenderStatus", "Host copy");
    return QCoreApplication::translate("RenderStatus", "CPU path");
}

QString RenderStatus::unavailable_reason(const Variant& variant) const {
    return QString::fromStdString(warpshop::unavailable_reason(variant, processor));
}

bool Frame::ran_steps() const {
    return !readout_only && std::ranges::any_of(passes, [](const PassTiming& pass) { return !pass.cached; });
}

}  // namespace warpshop
