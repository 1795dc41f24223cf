#pragma once

#include "app/document/kernel_library.h"
#include "app/kernels/starters.h"
#include "ui/workspace/workspace.h"

class QMenu;
class QPushButton;

namespace warpshop {

class CodePanel;
class KernelLab;
class TrialJudge;

/// Starts a file, puts it to use in the document when it compiles, and has it checked.
class Workshop : public QObject {
    Q_OBJECT

public:
    Workshop(const Workspace& workspace, KernelLab& lab, KernelLibrary& library);

    CodePanel& panel() const { return *panel_; }
    /// New Filter, and Write a Variant.
    void add_menus(QMenu* menu);
    /// A menu of the selected step's starters, at the pointer.
    void offer_variant_starters();
    /// In the panel if it is the user's, and else to read.
    void show_code(const FilterPointer& filter, const std::string& variant);

signals:
    void panel_wanted();

private:
    void add_buttons();
    void update_buttons();
    void add_starters(QMenu* menu, const std::vector<Starter>& starters);
    void add_variant_starters(QMenu* menu);
    void follow_compiler(const QString& path, bool is_in_use);
    void put_to_use(const KernelFile& file);
    void show_compiled_code();

    Workspace workspace_;
    KernelLab& lab_;
    KernelLibrary& library_;
    CodePanel* panel_;
    TrialJudge* judge_;
    QPushButton* machine_code_ = nullptr;
    QPushButton* race_ = nullptr;
    QPushButton* difference_ = nullptr;
    QPushButton* sanitize_ = nullptr;
    /// The user has just started or saved this file here, and wants to see it.
    QString wanted_;
};

}  // namespace warpshop
