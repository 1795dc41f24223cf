#include "app/recipe/assets.h"

#include <QDir>
#include <QFileInfo>

#include "app/files/atomic_file.h"
#include "gpu/core/group.h"

namespace warpshop {
namespace {

void bring_into(const QString& home, Asset& asset) {
    const QString path = QString::fromStdString(asset.path);
    if (!asset.content || home.isEmpty() || path.startsWith(home + "/.warpshop-assets/")) return;
    const QString place = home + "/.warpshop-assets/" + QString::fromStdString(asset.hash).left(16);
    const QString copy = place + '/' + QFileInfo(path).fileName();
    if (!QFileInfo::exists(copy)) {
        static const AssetKind any_file{
            "", "", SIZE_MAX, [](std::string_view bytes) { return std::any(QByteArrayView(bytes).toByteArray()); }};
        // One that has changed since it was chosen stays named as it is, and will say so.
        const Asset original = open_asset(any_file, asset.path, asset.hash);
        if (!original.content) return;
        QDir().mkpath(place);
        write_atomically(copy, *original.as<QByteArray>());
    }
    asset.path = copy.toStdString();
}

}  // namespace

Stack with_overlays_in(const QString& folder, Stack stack) {
    for_each_step(stack.steps, [&](Step& step) {
        for (Value& value : step.values) {
            if (auto* asset = std::get_if<Asset>(&value); asset != nullptr && step.filter->group == Group::marks)
                bring_into(QDir(folder).canonicalPath(), *asset);
        }
    });
    return stack;
}

}  // namespace warpshop
