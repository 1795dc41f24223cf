#pragma once

#include <QObject>
#include <QStringList>
#include <deque>
#include <memory>
#include <optional>

#include "app/files/file_version.h"
#include "gpu/core/stack.h"

class QUndoGroup;
class QUndoStack;

namespace warpshop {

struct Metadata;
struct Picture;

enum class Layout { lab, photo };

/// All of its steps are switched off: a picture opens unchanged, with the main sliders at hand.
Stack starting_stack(Layout layout = Layout::lab);
bool is_a_starting_stack(const Stack& stack);

/// Stands for the mask where a parameter is named.
inline constexpr std::string_view mask_parameter = "mask";

/// A source picture and the steps over it. Every edit can be undone; history holds steps, never pixels.
class Document : public QObject {
    Q_OBJECT

public:
    struct Source {
        std::shared_ptr<const Picture> picture;
        /// Empty for a picture that came from no file.
        QString path;
        /// What the title bar calls it.
        QString name;
    };

    /// A file as it was just after the document wrote it.
    struct WrittenFile {
        QString path;
        FileVersion version;

        bool has_changed() const { return !path.isEmpty() && FileVersion::at(path) != version; }
    };

    explicit Document(QObject* parent = nullptr);
    ~Document() override;

    /// A file that comes back with the stack that it was left with gets its history back.
    void open(Source source, Stack stack = starting_stack());
    /// Exchanges one starting stack for another, if nothing has been done to it. That is no edit.
    void restart_with(Stack stack);
    /// Adds to the history of a file that is not open, whose stored stack has been changed.
    void note_edit_of(const QString& path, const Stack& before, const Stack& after, const QString& description);
    void close();
    bool is_open() const { return source_.picture != nullptr; }
    const Source& source() const { return source_; }
    /// Whether that is still the open picture, though its metadata may have been renewed.
    bool shows(const Source& source) const;
    /// Takes the metadata of the file as another program has left it, which must hold the same pixels.
    void renew_metadata(const Metadata& metadata);

    const Stack& stack() const { return stack_; }
    const std::vector<Step>& steps() const { return stack_.steps; }
    int step_count() const { return static_cast<int>(steps().size()); }
    /// The selected step if it is of this filter, else the first that is, else -1.
    int find_step(std::string_view filter) const;

    /// The largest result that any step may have.
    uint64_t max_pixels() const { return max_pixels_; }
    void set_max_pixels(uint64_t pixels) { max_pixels_ = pixels; }
    /// What step `index` is given; step_count() asks for the result. Nothing if an earlier step cannot run.
    std::optional<ImageInfo> input_info(int index) const;
    /// The same for every index at once.
    std::vector<std::optional<ImageInfo>> input_infos() const;

    /// -1 and null only when there are no steps.
    int selected() const { return selected_; }
    const Step* selected_step() const { return selected_ < 0 ? nullptr : &steps()[selected_]; }
    /// The parameter of the selected step that was last touched, or nothing.
    const std::string& selected_parameter() const { return selected_parameter_; }
    void select(int index, std::string_view parameter = {});
    /// In the selected step's mask; -1 only when that has no shapes.
    int selected_shape() const;
    void select_shape(int index, int shape);

    /// Sets a parameter, a setting, `variant`, `threads` or `blocks`, then switches the step on and selects it.
    /// Throws UsageError, and changes nothing, for a value that the step refuses.
    void set_value(int index, std::string_view id, const Value& value);
    /// The same for the step that find_step gives, or else for a new one in its sound place, as one entry in the
    /// history.
    void set_value_in(std::string_view filter, std::string_view id, const Value& value);
    /// Switches the step on and selects it. Throws UsageError.
    void set_mask(int index, Mask mask, const QString& description);
    void remove_shape(int index, int shape);
    void set_precision(Precision precision);
    void set_enabled(int index, bool enabled);
    /// Appends the step and selects it. Like every edit, it throws UsageError beyond the limits of a stack.
    void add_step(const Step& step);
    void replace_step(int index, const Step& step, const QString& description);
    void duplicate_step(int index);
    void remove_step(int index);
    void move_step(int from, int to);
    /// Any other edit, as one entry in the history. Within a drag, those that name the same parameter are one.
    void edit(Stack stack, int selected, const QString& description, std::string_view parameter = {});
    void edit(std::vector<Step> steps, int selected, const QString& description);

    /// Gives each step its filter from the current catalogue. That is no edit, and the history follows when it is used.
    void follow_catalogue();

    /// Between these two, changes of one value, or of one mask, are one entry in the history.
    void begin_drag();
    void end_drag();
    bool is_dragging() const { return drag_ != 0; }
    /// For an edit whose roundings must not add up. Between drags it is the stack.
    const Stack& stack_before_drag() const { return is_dragging() ? before_drag_ : stack_; }
    QUndoStack* history() const { return history_.get(); }
    /// Its active stack is always the open picture's history.
    QUndoGroup* histories() const { return histories_; }

    bool is_modified() const;
    /// Records the steps whose result is in a file; nothing means that no file holds any of this work.
    void set_saved_stack(const std::optional<Stack>& stack, const WrittenFile& file = {});
    /// The picture that it last wrote; the path is empty if there is none.
    const WrittenFile& last_picture() const { return last_picture_; }
    void set_last_picture(const WrittenFile& file) { last_picture_ = file; }

    /// Whether the file that it opened has been changed, replaced or deleted since.
    bool source_file_has_changed() const;
    /// Looks at that file and at the one that holds the saved steps, and gives a sentence for each change that is news.
    /// If the second has changed, the work counts as unsaved again.
    QStringList notice_changed_files();

signals:
    /// A picture was opened or closed. The three signals below follow.
    void source_changed();
    void steps_changed();
    /// After it, where the user made the change: by an edit, an undo or a redo.
    void edited();
    void selection_changed();
    void modified_changed();

private:
    class Edit;

    /// The history of a file that was open before.
    struct Shelved {
        QString path;
        Stack stack;
        std::unique_ptr<QUndoStack> history;
        /// Made since, by note_edit_of.
        std::vector<std::pair<Stack, QString>> later_edits = {};

        const Stack& newest() const { return later_edits.empty() ? stack : later_edits.back().first; }
    };

    void shelve(Shelved entry);
    /// An empty history, unless the file was left with this stack.
    Shelved unshelve(const QString& path, const Stack& stack);

    Stack for_this_picture(Stack stack) const;
    void push(Stack stack, int selected, const QString& description, std::string_view parameter,
              bool look_follows = true);
    void announce(int selected, const std::string& parameter);

    Source source_;
    Stack stack_;
    std::optional<Stack> saved_stack_;
    WrittenFile saved_file_;
    WrittenFile last_picture_;
    bool source_change_noticed_ = false;
    uint64_t max_pixels_ = default_max_pixels;
    int selected_ = -1;
    std::string selected_parameter_;
    int selected_shape_ = 0;
    QUndoGroup* histories_;
    std::unique_ptr<QUndoStack> history_;
    /// Oldest first.
    std::deque<Shelved> shelf_;
    /// The number of the drag under way, or 0.
    int drag_ = 0;
    Stack before_drag_;
    int drags_begun_ = 0;
    int catalogues_followed_ = 0;
};

}  // namespace warpshop
