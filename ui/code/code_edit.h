#pragma once

#include <Qsci/qsciscintilla.h>
#include <Qsci/qscistyle.h>

#include "app/kernels/kernel_file.h"

namespace warpshop {

/// CUDA source in colour, with line numbers and with messages under their lines.
class CodeEdit : public QsciScintilla {
    Q_OBJECT

public:
    explicit CodeEdit(QWidget* parent = nullptr);

    /// With nothing to undo, and as not modified.
    void load(const QString& code);
    /// Replaces those that are shown.
    void mark(const std::vector<Diagnostic>& diagnostics);
    /// The lines that are marked, counting from 1, wherever edits have moved them.
    QList<int> marked_lines() const;

private:
    QsciStyle error_style_;
    QsciStyle warning_style_;
    int marker_;
};

}  // namespace warpshop
