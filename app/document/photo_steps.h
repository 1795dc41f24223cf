#pragma once

#include <QString>
#include <span>

#include "gpu/core/stack.h"

/// How the Photo panel sees a list of steps: as one step of each of its filters, in a fixed order.
namespace warpshop {

class Document;

/// A filter's step with values that change nothing.
Step neutral_step(std::string_view filter);

/// The one that the panel's controls of this filter stand for, or -1.
int panel_step(std::span<const Step> steps, std::string_view filter);
/// That step as it acts, or else the neutral one.
Step panel_values(std::span<const Step> steps, std::string_view filter);
/// Whether the panel or a tool has controls for it.
bool is_in_panel(std::span<const Step> steps, int index);

/// Where a new step of this filter belongs: before the first that should follow it, or else last.
int sound_place(std::span<const Step> steps, std::string_view filter);

/// Adds a local adjustment or a removal, and gives its place. Removals go after the adjustments of objects, whose
/// outlines would otherwise leave a ghost of what is gone.
int add_local_step(std::vector<Step>& steps, Step step);

QString form_label(Form form);
/// Covers what `mask` leaves.
Mask inverted(Mask mask);

using NamedValues = std::vector<std::pair<std::string, Value>>;

/// Sets values in the panel's step, which it adds if there is none, and gives its place. A step that is left neutral is
/// switched off. Throws UsageError.
int set_panel_values(std::vector<Step>& steps, std::string_view filter, const NamedValues& values);

inline constexpr int whole_picture = -1;

/// The same as an edit: of the whole picture, or within the group at this place.
void adjust(Document& document, int group, std::string_view filter, const NamedValues& values,
            const QString& description);

}  // namespace warpshop
