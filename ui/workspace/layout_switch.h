#pragma once

#include <QObject>

#include "app/document/settings.h"

namespace warpshop {

/// Which layout the window has. Whatever differs between the two follows this.
class LayoutSwitch : public QObject {
    Q_OBJECT

public:
    LayoutSwitch(EditorSettings& settings, QObject* parent) : QObject(parent), settings_(settings) {}

    bool is_photo() const { return settings_.layout == Layout::photo; }

    void set(Layout layout) {
        if (std::exchange(settings_.layout, layout) == layout) return;
        settings_.store();
        emit changed(layout);
    }

    /// Calls `show(is_photo)` now, and after each change for as long as `owner` lives.
    void follow(const QObject* owner, const std::function<void(bool)>& show) const {
        connect(this, &LayoutSwitch::changed, owner, [this, show] { show(is_photo()); });
        show(is_photo());
    }

    template <class Part>
    void show_only_in_lab(Part* part) const {
        follow(part, [part](bool is_photo) { part->setVisible(!is_photo); });
    }

signals:
    void changed(warpshop::Layout layout);

private:
    EditorSettings& settings_;
};

}  // namespace warpshop
