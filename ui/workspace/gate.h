#pragma once

#include <QObject>

#include "app/recipe/edits.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

class SidecarKeeper;

/// Whatever lets the picture leave the window passes here first, so that what leaves is what the canvas shows.
class Gate : public QObject {
    Q_OBJECT

public:
    using Then = std::function<void()>;

    Gate(const Workspace& workspace, SidecarKeeper& keeper);

    /// Finishes what the tool in hand has marked, and looks at the files. It goes on only once no edits are in doubt.
    void pass(const Then& then);

    /// The same for work that reads other pictures' sidecars, which a paste may still be writing.
    void pass_with_others(const Then& then);

    /// The same for leaving the picture, when a doubt may stay.
    void settle(const Then& then = {});

    /// A crop frame becomes a step, and a tool that shows something other than the result is put down.
    void finish_tool();

    /// Tells the user if another program has changed the opened or the saved file. A file whose pixels are the same
    /// only renews the metadata; finding that out takes a job.
    void notice_changed_files(const Then& then = {});

    /// For the picture that has just been opened with these edits switched off. Asks what is to become of them.
    void doubt(const Edits& edits);

signals:
    void decided(const QString& picture);

private:
    void compare_source(const Then& then);
    void ask(const Then& then);
    void apply_doubted(const Edits& edits);
    void replace_sidecar(const Edits& edits);

    Workspace workspace_;
    SidecarKeeper& keeper_;
    std::optional<Edits> doubted_;
    /// The source's file when it was last compared with the open picture.
    std::optional<FileVersion> compared_;
};

}  // namespace warpshop
