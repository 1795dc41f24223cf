#pragma once

#include <QUndoCommand>

#include "app/document/look_parts.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

class Filmstrip;

/// Gives pictures that are not open a look, in their sidecars, as one entry of the history that is in use.
class PasteCommand : public QUndoCommand {
public:
    PasteCommand(const Workspace& workspace, Filmstrip& strip, QStringList paths, Stack look, LookParts parts);

    void redo() override;
    /// A picture that has been edited since keeps its edits.
    void undo() override;

private:
    /// A picture's next stack, from its path and the one that it has. Throws Error.
    using Change = std::function<Stack(const QString&, const Stack&)>;

    /// `outcome` takes how many pictures were changed, and of how many.
    void change_all(const Change& change, const QString& description, const QString& outcome) const;

    Workspace workspace_;
    Filmstrip& strip_;
    QStringList paths_;
    Stack look_;
    LookParts parts_;
    /// Each picture's stack before and after. Only the jobs' thread uses it.
    std::shared_ptr<std::map<QString, std::pair<Stack, Stack>>> pasted_;
};

}  // namespace warpshop
